/* Opening and closing a context. */
#include "context.h"

#include "../../common/memory.h"
#include "options.h"

const char *larder_version(void)
{
    return LARDER_VERSION;
}

static larder_status check_options(const larder_options *options, larder_error *error)
{
    const larder_virtual_root *const root = options->virtual_root;
    const char *fault = NULL;
    if ((unsigned)options->live > LARDER_LIVE_OFF) {
        fault = "`live` is not a larder_live";
    } else if (options->app_name != NULL && !larder_is_path(larder_name_of(options->app_name))) {
        fault = "`app_name` must be a relative path such as \"Game\" or \"Studio/Game\"";
    } else if (root != NULL && (root->test == NULL || root->open == NULL || root->list == NULL ||
                                options->root == NULL)) {
        fault = "a virtual root needs all three functions, and a name in `root`";
    }
    return fault == NULL ? LARDER_OK
                         : LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL, "%s", fault);
}

static larder_status adopt_virtual_root(larder_context *context, const larder_options *options,
                                        larder_error *error)
{
    larder_path name;
    if (!larder_path_clean(&name, larder_name_of(options->root)) ||
        !larder_path_end_directory(&name) || name.length == 0) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, options->root,
                           "a virtual root needs a name such as \"assets/\"");
    }
    const char *const copy = larder_copy_text(&context->allocator, name.text);
    if (copy == NULL) {
        return LARDER_OUT_OF_MEMORY(error, NULL);
    }
    context->disk.callbacks = *options->virtual_root;
    context->disk.virtual_name = (larder_name){copy, name.length};
    return LARDER_OK;
}

static larder_status adopt_directories(larder_context *context, const larder_options *options,
                                       larder_error *error)
{
    if (options->app_name != NULL) {
        context->app_name = larder_copy_text(&context->allocator, options->app_name);
        if (context->app_name == NULL) {
            return LARDER_OUT_OF_MEMORY(error, NULL);
        }
    }
    larder_status status =
        larder_set_writable_directory(context, options->writable_directory, error);
    if (status != LARDER_OK) {
        return status;
    }
    larder_path cache;
    (void)larder_path_set(&cache, larder_name_of(larder_current(context)->settings.writable));
    if (options->cache_directory != NULL) {
        status = larder_locate_writable(context, options->cache_directory, &cache, error);
    } else if (!LARDER_OS_IS_ANDROID || !larder_move_beside_files(&cache, "cache")) {
        return LARDER_OK;
    }
    if (status != LARDER_OK) {
        return status;
    }
    context->cache_directory = larder_copy_text(&context->allocator, cache.text);
    return context->cache_directory != NULL ? LARDER_OK : LARDER_OUT_OF_MEMORY(error, cache.text);
}

static larder_status start(larder_context *context, const larder_options *options,
                           larder_error *error)
{
    larder_path root;
    larder_status status =
        options->virtual_root != NULL ? adopt_virtual_root(context, options, error) : LARDER_OK;
    if (status == LARDER_OK) {
        const char *const given =
            options->virtual_root != NULL ? context->disk.virtual_name.text : options->root;
        status = larder_find_root(context, given, options->live, &root, error);
    }
    if (status == LARDER_OK) {
        const larder_settings settings = {.root = root.text, .writable = "", .live = options->live};
        status = larder_publish(context, &settings, (larder_layer_edit){0}, error);
    }
    return status == LARDER_OK ? adopt_directories(context, options, error) : status;
}

larder_status larder_open(const larder_options *options, larder_context **context,
                          larder_error *error)
{
    *context = NULL;
    larder_options chosen;
    larder_status status = larder_copy_open_options(&chosen, options, error);
    if (status == LARDER_OK) {
        status = check_options(&chosen, error);
    }
    if (status == LARDER_OK) {
        status = larder_choose_allocator(&chosen.allocator, error);
    }
    if (status != LARDER_OK) {
        return status;
    }
    larder_context *const opened = larder_allocate_zeroed(chosen.allocator, sizeof *opened);
    if (opened == NULL) {
        return LARDER_OUT_OF_MEMORY(error, NULL);
    }
    opened->allocator = *chosen.allocator;
    opened->pack_settings =
        (larder_pack_settings){&opened->allocator, chosen.keyring, chosen.skip_checks};
    opened->disk.virtual_name.text = "";
    larder_os_mutex_init(&opened->lock);
    larder_case_cache_init(&opened->disk.cases, &opened->allocator);
    larder_memo_init(&opened->answers, &opened->allocator);
    larder_memo_init(&opened->trace, &opened->allocator);

    status = start(opened, &chosen, error);
    if (status == LARDER_OK) {
        *context = opened;
    } else {
        larder_close(opened);
    }
    return status;
}

static void free_last_state(larder_context *context, larder_state *state)
{
    for (size_t i = 0; i < state->stack.count; i++) {
        larder_layer_release(state->stack.layers[i]);
    }
    larder_state_leave(state, NULL);
    state->leftovers.dictionary = state->settings.dictionary;
    larder_state_free(state, &context->allocator);
}

void larder_close(larder_context *context)
{
    if (context == NULL) {
        return;
    }
    if (context->close_watcher != NULL) {
        context->close_watcher(context);
    }
    larder_garbage_free(context, context->waiting);
    larder_garbage_free(context, (larder_garbage){.states = context->retired});
    larder_state *const state = larder_pointer_load(&context->state);
    if (state != NULL) {
        free_last_state(context, state);
    }
    while (context->belongings != NULL) {
        larder_belonging *const belonging = context->belongings;
        context->belongings = belonging->next;
        belonging->release(context, belonging);
    }
    larder_case_cache_destroy(&context->disk.cases);
    larder_memo_destroy(&context->answers);
    larder_memo_destroy(&context->trace);
    larder_os_mutex_destroy(&context->lock);

    const larder_allocator allocator = context->allocator;
    for (size_t i = 0; i < LARDER_IDLE_DECODERS; i++) {
        larder_decoder *const decoder = larder_pointer_load(&context->idle_decoders[i]);
        if (decoder != NULL) {
            larder_decoder_release(decoder);
            larder_release(&allocator, decoder);
        }
    }
    if (context->disk.virtual_name.length > 0) {
        larder_release(&allocator, (void *)context->disk.virtual_name.text);
    }
    larder_release(&allocator, context->app_name);
    larder_release(&allocator, context->cache_directory);
    larder_release(&allocator, context);
}

void larder_free(larder_context *context, void *memory)
{
    if (memory != NULL) {
        larder_release(&context->allocator, memory);
    }
}
