/* A fold: the chain over the patches, and then the writing of its patched pack, cut into steps. */
#include "fold.h"

#include "../context/options.h"
#include "../mount/patch.h"
#include "chain.h"
#include "folded.h"

enum {
    WORK_OF_STEP = LARDER_MAX_BLOCK,
    WORK_OF_TURN = 256,
    PROGRESS_OF_STAGE = 1000 /* a stage is a patch, or the writing */
};

struct larder_folding {
    larder_context *context;
    larder_buffer texts; /* the output's path and each patch's, all terminated */
    larder_pack_settings settings;
    larder_pack *base;
    larder_path beside; /* with the next, where the base's loose files are */
    larder_path root;
    const char *next_path;
    size_t patch_count;
    size_t opened_count;
    larder_pack *mounted; /* these two wait for the chain, in this order */
    larder_pack *opened;

    larder_chain chain;
    larder_folded folded;
    larder_spool scratch; /* for blocks that a later delta may replace */
    larder_spool output;
    larder_status failure;
    bool finished;
};

static larder_status keep_path(larder_folding *fold, const char *given, larder_error *error)
{
    if (given == NULL || given[0] == '\0') {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, NULL,
                           "a fold needs the paths of its patches and of its output");
    }
    larder_path path;
    const larder_status status = larder_locate(fold->context, given, &path, error);
    if (status == LARDER_OK) {
        larder_buffer_append(&fold->texts, path.text, path.length + 1);
    }
    return status;
}

static const char *next_text(const char *text)
{
    return text + strlen(text) + 1;
}

static larder_status keep_paths(larder_folding *fold, const larder_fold_options *options,
                                larder_error *error)
{
    larder_status status = keep_path(fold, options->output, error);
    const bool has_patches = options->patches.items != NULL && options->patches.count > 0;
    for (size_t i = 0; status == LARDER_OK && (i == 0 || i < options->patches.count); i++) {
        status = keep_path(fold, has_patches ? options->patches.items[i] : NULL, error);
    }
    if (status != LARDER_OK || fold->texts.failed) {
        return status != LARDER_OK ? status : LARDER_OUT_OF_MEMORY(error, options->output);
    }
    const char *const output = fold->texts.data;
    fold->output.label = fold->output.path = fold->scratch.label = fold->scratch.path = output;
    fold->next_path = next_text(output);
    fold->patch_count = options->patches.count;
    return LARDER_OK;
}

/* What a fold reads is always checked: its result would vouch for damage with hashes of its own. */
static larder_folding *new_fold(larder_context *context)
{
    larder_folding *const fold = larder_allocate_zeroed(&context->allocator, sizeof *fold);
    if (fold != NULL) {
        fold->context = context;
        fold->settings = context->pack_settings;
        fold->settings.skip_checks = false;
    }
    return fold;
}

larder_status larder_fold_begin(larder_context *context, const larder_fold_options *options,
                                larder_folding **fold, larder_error *error)
{
    *fold = NULL;
    larder_fold_options chosen;
    larder_status status =
        larder_read_options(&chosen, LARDER_LAYOUT(larder_fold_options, output), options, error);
    if (status != LARDER_OK) {
        return status;
    }
    larder_folding *const self = new_fold(context);
    if (self == NULL) {
        return LARDER_OUT_OF_MEMORY(error, chosen.output);
    }
    self->texts.allocator = &context->allocator;
    const larder_ticket ticket = larder_pin(context);
    status = keep_paths(self, &chosen, error);
    larder_unpin(context, ticket);
    if (status == LARDER_OK) {
        *fold = self;
    } else {
        larder_fold_close(self);
    }
    return status;
}

static larder_status open_next_patch(larder_folding *fold, larder_error *error)
{
    const char *const path = fold->next_path;
    fold->next_path = next_text(path);
    fold->opened_count++;
    larder_source source;
    larder_status status = larder_disk_open(&fold->context->disk, path, &source, error);
    if (status == LARDER_OK) {
        status = larder_pack_open_unproven(&source, path, &fold->settings, &fold->opened, error);
    }
    if (status == LARDER_OK && !larder_pack_has(fold->opened, LARDER_FEATURE_PATCH)) {
        return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, path, "it is a whole pack, not a patch");
    }
    return status;
}

/* The caller holds a pin. */
static void take_base(larder_folding *fold, larder_pack *base, const char *path)
{
    const larder_name name = larder_name_of(path);
    fold->base = larder_pack_retain(base);
    (void)larder_path_set(&fold->beside, (larder_name){path, larder_base_start(name)});
    (void)larder_path_set(&fold->root, larder_name_of(larder_root(fold->context)));
}

void larder_fold_over(larder_folding *fold, larder_pack *base, const char *path,
                      const larder_keyring *keyring)
{
    const larder_ticket ticket = larder_pin(fold->context);
    take_base(fold, base, path);
    larder_unpin(fold->context, ticket);
    fold->settings.keyring = keyring;
}

/* The caller holds a pin. */
static larder_status take_layer(larder_folding *fold, const larder_mounted *layer,
                                larder_error *error)
{
    const larder_packs packs = larder_layer_packs(layer);
    take_base(fold, packs.base, layer->place.path);
    if (larder_patch_fits(fold->opened, packs.patch)) {
        fold->mounted = larder_pack_retain(packs.patch);
    }
    return larder_path_append(&fold->root, larder_name_of(layer->place.mount_point))
               ? LARDER_OK
               : larder_path_too_long(layer->place.mount_point, error);
}

static larder_status find_layer(larder_folding *fold, larder_error *error)
{
    const larder_mounted *layer = NULL;
    const larder_ticket ticket = larder_pin(fold->context);
    larder_status status =
        larder_find_layer_for(fold->context, fold->opened, true, 0, &layer, error);
    if (status == LARDER_OK) {
        status = take_layer(fold, layer, error);
    }
    larder_unpin(fold->context, ticket);
    return status;
}

static larder_status open_chain(larder_folding *fold, larder_error *error)
{
    const larder_patched_options options = {
        .packs = fold->settings,
        .disk = &fold->context->disk,
        .beside = fold->beside.length > 0 ? fold->beside.text : NULL,
        .root = fold->root.text,
        .needs_digests = larder_keyring_trusts(fold->settings.keyring)};
    return larder_chain_open(&fold->chain, &options, fold->base, error);
}

static larder_status start(larder_folding *fold, larder_error *error)
{
    larder_status status = open_next_patch(fold, error);
    if (status == LARDER_OK && fold->base == NULL) {
        status = find_layer(fold, error);
    }
    if (status == LARDER_OK) {
        status = open_chain(fold, error);
    }
    larder_path output;
    (void)larder_path_set(&output, larder_name_of(fold->output.path));
    return status == LARDER_OK ? larder_make_parent(&output, error) : status;
}

static larder_status add_waiting_patch(larder_folding *fold, larder_error *error)
{
    larder_pack **const waiting = fold->mounted != NULL ? &fold->mounted : &fold->opened;
    larder_pack *const patch = *waiting;
    *waiting = NULL;
    const bool is_last = fold->opened == NULL && fold->opened_count == fold->patch_count;
    larder_status status = LARDER_OK;
    if (is_last && fold->chain.patched.options.needs_digests &&
        !larder_pack_has(patch, LARDER_FEATURE_DELTA | LARDER_FEATURE_FOLDED)) {
        status = LARDER_FAIL(error, LARDER_UNTRUSTED, patch->label,
                             "it cannot end a trusted chain, since only a delta brings the "
                             "signature of its release; make it with --delta");
    } else {
        status =
            larder_chain_add(&fold->chain, patch, is_last ? &fold->output : &fold->scratch, error);
    }
    larder_pack_release(patch);
    return status;
}

static larder_status take_turn(larder_folding *fold, larder_error *error)
{
    if (fold->opened_count == 0) {
        return start(fold, error);
    }
    if (!larder_chain_is_idle(&fold->chain)) {
        return larder_chain_turn(&fold->chain, error);
    }
    if (fold->opened != NULL) {
        return add_waiting_patch(fold, error);
    }
    if (fold->opened_count < fold->patch_count) {
        return open_next_patch(fold, error);
    }
    if (fold->folded.patched == NULL) {
        fold->folded = larder_folded_begin(&fold->chain.patched, &fold->output);
    }
    if (!fold->folded.is_done) {
        return larder_folded_turn(&fold->folded, error);
    }
    larder_spool_discard(&fold->scratch);
    const larder_status status = larder_spool_commit(&fold->output, error);
    fold->finished = status == LARDER_OK || status == LARDER_NOT_DURABLE;
    return status;
}

static uint64_t share_of_stage(uint32_t done, uint32_t count)
{
    return (uint64_t)PROGRESS_OF_STAGE * larder_least(done, count) / (count + 1U);
}

static larder_fold_progress progress_of(const larder_folding *fold)
{
    const larder_patched *const patched = &fold->chain.patched;
    larder_fold_progress progress = {.total = ((uint64_t)fold->patch_count + 1) * PROGRESS_OF_STAGE,
                                     .finished = fold->finished};
    if (fold->finished) {
        progress.done = progress.total;
        progress.id = patched->newest->index.id;
    } else if (fold->folded.patched != NULL) {
        progress.done =
            progress.total - PROGRESS_OF_STAGE +
            share_of_stage(fold->folded.next_item, larder_placed_file_count(&patched->files));
    } else if (fold->opened_count > 0) {
        const larder_replay *const replay = &fold->chain.replay;
        progress.done =
            (uint64_t)(fold->opened_count - 1) * PROGRESS_OF_STAGE +
            (fold->opened == NULL ? share_of_stage(replay->passed, replay->older_count) : 0);
    }
    return progress;
}

larder_status larder_fold_step(larder_folding *fold, larder_fold_progress *progress,
                               larder_error *error)
{
    if (fold->failure != LARDER_OK) {
        return LARDER_FAIL(error, fold->failure, fold->output.label, "the fold has failed already");
    }
    uint64_t *const work = &fold->chain.patched.work;
    for (*work = 0; fold->failure == LARDER_OK && !fold->finished && *work < WORK_OF_STEP;
         *work += WORK_OF_TURN) {
        fold->failure = take_turn(fold, error);
    }
    const larder_fold_progress now = progress_of(fold);
    larder_write_progress(progress, LARDER_LAYOUT(larder_fold_progress, id), &now);
    return fold->failure;
}

void larder_fold_close(larder_folding *fold)
{
    if (fold != NULL) {
        larder_folded_release(&fold->folded);
        larder_chain_release(&fold->chain);
        larder_pack_release(fold->base);
        larder_pack_release(fold->mounted);
        larder_pack_release(fold->opened);
        larder_spool_discard(&fold->scratch);
        larder_spool_discard(&fold->output);
        larder_buffer_release(&fold->texts);
        larder_release(&fold->context->allocator, fold);
    }
}

/* ---- Folding into memory --------------------------------------------------------------------- */

typedef struct folded_memory {
    const larder_allocator *allocator;
    void *data;
} folded_memory;

static void release_memory(void *user)
{
    const folded_memory memory = *(folded_memory *)user;
    larder_release(memory.allocator, memory.data);
}

/* The pack takes the buffer over. What frees that is kept at its end. */
static larder_status open_output(larder_folding *fold, larder_pack **folded, larder_error *error)
{
    larder_buffer *const buffer = &fold->output.memory;
    const size_t size = buffer->size;
    const size_t padding = _Alignof(folded_memory) - size % _Alignof(folded_memory);
    uint8_t *const end = larder_buffer_extend(buffer, padding + sizeof(folded_memory));
    if (end == NULL) {
        return LARDER_OUT_OF_MEMORY(error, fold->output.label);
    }
    const folded_memory memory = {buffer->allocator, buffer->data};
    larder_source source = larder_source_of_memory(buffer->data, size);
    source.reader.close = release_memory;
    source.reader.user = memcpy(end + padding, &memory, sizeof memory);
    *buffer = (larder_buffer){0};
    /* The fold has proven it, and nothing else can write to it. */
    return larder_pack_open_unproven(&source, fold->output.label, &fold->context->pack_settings,
                                     folded, error);
}

static larder_status fold_into_memory(larder_context *context, const larder_mounted *layer,
                                      larder_pack *delta, larder_pack **folded, larder_error *error)
{
    larder_folding *const fold = new_fold(context);
    if (fold == NULL) {
        return LARDER_OUT_OF_MEMORY(error, delta->label);
    }
    fold->patch_count = fold->opened_count = 1;
    fold->opened = larder_pack_retain(delta);
    fold->output.label = delta->label;
    fold->output.memory.allocator = &context->allocator;
    larder_status status = take_layer(fold, layer, error);
    if (status == LARDER_OK) {
        status = open_chain(fold, error);
    }
    while (status == LARDER_OK && !fold->finished) {
        status = take_turn(fold, error);
    }
    if (status == LARDER_OK) {
        status = open_output(fold, folded, error);
    }
    larder_fold_close(fold);
    return status;
}

void larder_accept_deltas(larder_context *context)
{
    static const larder_delta_folder folder = {fold_into_memory};
    (void)larder_pointer_swap(&context->delta_folder, (void *)&folder);
}
