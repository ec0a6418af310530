/* The life of a larder_fileutils: its log, opening and closing it, and changing its layers. */
#include "fileutils_state.h"

#include <larder/inspect.h>
#include <larder/watch.h>
#ifdef LARDER_WITH_ZIP
#include <larder/zip.h>
#endif

#include "../../common/error.h"
#include "../../common/hash.h"
#include "../context/context.h"
#include "../context/options.h"

#include <stdarg.h>
#include <stdio.h>

void larder_fileutils_log(larder_fileutils *files, const char *format, ...)
{
    if (!files->options.log) {
        return;
    }
    char text[3 * LARDER_MAX_NAME];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    for (const larder_logged_line *line = files->logged; line; line = line->next) {
        if (strcmp(line->text, text) == 0) {
            return;
        }
    }
    const size_t size = strlen(text) + 1;
    larder_logged_line *line = larder_allocate(&files->allocator, sizeof *line + size);
    if (line) {
        memcpy(line->text, text, size);
        line->next = files->logged;
        files->logged = line;
    }
    files->options.log(files->options.user, text);
}

larder_status larder_fileutils_check(larder_fileutils *files, larder_status status,
                                     const larder_error *error)
{
    if (status != LARDER_OK && status != LARDER_NOT_FOUND) {
        larder_fileutils_log(files, "%s", error->message);
    }
    return status;
}

/* ---- Opening and closing --------------------------------------------------------------------- */

/* Replaces a string with a copy; an empty one counts as none. */
static bool keep(const larder_allocator *allocator, const char **text)
{
    const bool given = *text && **text;
    *text = given ? larder_copy_text(allocator, *text) : NULL;
    return !given || *text;
}

static larder_status open_context(larder_fileutils *files, larder_options options,
                                  larder_error *error)
{
    const bool root_is_edited = files->options.reload && !files->options.sources;
    files->live =
        root_is_edited && options.live == LARDER_LIVE_LAST ? LARDER_LIVE_FIRST : options.live;
    files->virtual_root = options.virtual_root != NULL;
    /* The engine's root need not exist; larder_fileutils_follow turns the disk on. */
    options.live = LARDER_LIVE_OFF;
    larder_status status = larder_open(&options, &files->context, error);
    if (status == LARDER_OK) {
#ifdef LARDER_WITH_ZIP
        larder_accept_zips(files->context);
#endif
        /* A game that never loads its dictionary has no aliases, whatever the pack carries. */
        status = larder_set_aliases(files->context, NULL, 0, error);
    }
    if (status == LARDER_OK && files->options.ignore_case) {
        status = larder_set_ignore_case(files->context, true, error);
    }
    if (status == LARDER_OK && files->options.reload) {
        status = larder_watch(files->context, true, error);
    }
    return status;
}

larder_status larder_fileutils_open(const larder_fileutils_options *options,
                                    larder_fileutils **files, larder_error *error)
{
    if (files) {
        *files = NULL;
    }
    if (!options || !files) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL, "the %s is NULL",
                           files ? "options struct" : "place for the result");
    }
    larder_fileutils_options known;
    larder_options context;
    larder_status status = larder_read_options(
        &known, LARDER_LAYOUT(larder_fileutils_options, diagnose), options, error);
    if (status == LARDER_OK) {
        status = larder_copy_open_options(&context, known.context, error);
    }
    if (status != LARDER_OK) {
        return status;
    }
    const larder_allocator *allocator =
        context.allocator ? context.allocator : &larder_malloc_allocator;
    larder_fileutils *opened = larder_allocate_zeroed(allocator, sizeof *opened);
    if (!opened) {
        return LARDER_OUT_OF_MEMORY(error, known.pack);
    }
    opened->allocator = *allocator;
    opened->options = known;
    opened->changes.allocator = &opened->allocator;
    opened->answers.allocator = &opened->allocator;

    const bool kept_pack = keep(allocator, &opened->options.pack);
    const bool kept_patch = keep(allocator, &opened->options.patch);
    const bool kept_sources = keep(allocator, &opened->options.sources);
    status = kept_pack && kept_patch && kept_sources ? open_context(opened, context, error)
                                                     : LARDER_OUT_OF_MEMORY(error, known.pack);
    if (status != LARDER_OK) {
        larder_fileutils_close(opened);
        return status;
    }
    *files = opened;
    return LARDER_OK;
}

void larder_fileutils_close(larder_fileutils *files)
{
    if (!files) {
        return;
    }
    const larder_allocator allocator = files->allocator;
    if (files->context) {
        larder_free(files->context, files->every_path.entries);
    }
    larder_close(files->context);
    larder_close(files->sources);
    larder_buffer_release(&files->changes);
    larder_name_set_clear(&files->answers);
    while (files->logged) {
        larder_logged_line *line = files->logged;
        files->logged = line->next;
        larder_release(&allocator, line);
    }
    larder_release(&allocator, (void *)files->options.pack);
    larder_release(&allocator, (void *)files->options.patch);
    larder_release(&allocator, (void *)files->options.sources);
    larder_release(&allocator, files);
}

larder_context *larder_fileutils_context(const larder_fileutils *files)
{
    return files->context;
}

larder_layer larder_fileutils_layer(const larder_fileutils *files)
{
    return files->layer;
}

/* ---- The paths that have changed ------------------------------------------------------------- */

void larder_fileutils_gather(void *user, const char *path)
{
    larder_fileutils *files = user;
    const bool outside = larder_is_absolute(files->context, path);
    larder_buffer_append_text(&files->changes, outside ? "" : larder_root(files->context));
    larder_buffer_append(&files->changes, path, strlen(path) + 1);
}

larder_name larder_fileutils_take_changes(larder_fileutils *files)
{
    larder_name taken = {files->changes.data, files->changes.size};
    if (files->changes.failed) {
        larder_fileutils_log(files, "out of memory for the changed paths; some caches are stale");
        while (taken.length > 0 && taken.text[taken.length - 1] != '\0') {
            taken.length--;
        }
    }
    files->changes.size = 0;
    files->changes.failed = false;
    return taken;
}

/* ---- What a layer changes -------------------------------------------------------------------- */

/* The first two files at one path. */
typedef struct first_two_files {
    larder_context *context;
    larder_layer layer;
    size_t seen;
    bool shows; /* the layer's file is the first */
    bool same;  /* and the second has its contents */
    larder_hash hash;
} first_two_files;

static void compare_candidate(void *user, const larder_candidate *candidate)
{
    first_two_files *files = user;
    const larder_asset *asset = candidate->asset;
    larder_hash hash;
    if (!asset || ++files->seen > 2) {
        return;
    }
    if (files->seen == 1) {
        files->shows = asset->layer == files->layer;
        larder_content_hash(files->context, asset, &files->hash, NULL);
    } else if (larder_content_hash(files->context, asset, &hash, NULL) == LARDER_OK) {
        files->same = larder_hash_equal(&hash, &files->hash);
    }
}

/* Whether the game would read other bytes at this path without the layer. */
static bool makes_difference(larder_context *context, larder_layer layer, const char *path)
{
    first_two_files found = {.context = context, .layer = layer};
    larder_path full;
    return larder_locate(context, path, &full, NULL) != LARDER_OK ||
           larder_each_candidate(context, full.text, compare_candidate, &found, NULL) !=
               LARDER_OK ||
           (found.shows && !found.same);
}

/* A mod is often a whole copy of the game with a few files changed, and `on_change` would tell all
 * of a pack's and none of a directory's. */
static void gather_differences(larder_fileutils *files, const larder_mounted *layer)
{
    larder_lister lister = {.depth = LARDER_ALL_LEVELS,
                            .entries = {.allocator = &files->allocator}};
    larder_listing listing = {0};
    larder_error error;
    larder_fileutils_check(files, layer->kind->list(layer, &lister, &error), &error);
    files->changes.failed |= !larder_entries_list(&lister.entries, &listing);
    larder_listing_sort(&listing);
    for (size_t i = 0; i < listing.count; i++) {
        const larder_entry *entry = &listing.entries[i];
        if (entry->kind == LARDER_FILE &&
            makes_difference(files->context, layer->id, entry->name)) {
            larder_fileutils_gather(files, entry->name);
        }
    }
    larder_release(&files->allocator, listing.entries);
    larder_buffer_release(&lister.entries);
}

/* ---- Changing -------------------------------------------------------------------------------- */

larder_status larder_fileutils_mount(larder_fileutils *files, const char *path, larder_layer *layer,
                                     larder_error *error)
{
    const larder_mount_options options = {
        .struct_size = sizeof options, .on_change = larder_fileutils_gather, .user = files};
    const size_t gathered = files->changes.size;
    const larder_ticket ticket = larder_pin(files->context);
    larder_layer id = 0;
    const larder_status status = larder_mount(files->context, path, &options, &id, error);
    const larder_mounted *added =
        status == LARDER_OK ? larder_stack_find(&larder_current(files->context)->stack, id) : NULL;
    const bool is_new_layer = added && !larder_layer_packs(added).patch;
    if (is_new_layer) {
        files->changes.size = gathered;
        gather_differences(files, added);
    }
    if (layer) {
        *layer = is_new_layer ? id : 0;
    }
    larder_unpin(files->context, ticket);
    return status;
}

larder_status larder_fileutils_unmount(larder_fileutils *files, larder_layer layer,
                                       larder_error *error)
{
    const size_t gathered = files->changes.size;
    const larder_ticket ticket = larder_pin(files->context);
    const larder_mounted *removed =
        larder_stack_find(&larder_current(files->context)->stack, layer);
    if (removed) {
        gather_differences(files, removed);
    }
    larder_unpin(files->context, ticket);
    const larder_status status = larder_unmount(files->context, layer, NULL, NULL, error);
    files->changes.size = status == LARDER_OK ? files->changes.size : gathered;
    return status;
}

void larder_fileutils_poll(larder_fileutils *files)
{
    larder_error error;
    larder_fileutils_check(
        files, larder_poll_changes(files->context, larder_fileutils_gather, files, &error), &error);
}
