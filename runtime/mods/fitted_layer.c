/* Around a pack or a zip, a fitted layer has a catalog of its own and passes reads on. Around a
 * directory it stays live, so that a modder's edits show, and its catalog has only the files whose
 * spelling the disk would not find. */
#include "fitted_layer.h"

#include "../../common/hash.h"
#include "../layer/directory_layer.h"
#include "unicode_forms.h"

#include <stdlib.h>

typedef struct fitted_layer {
    larder_mounted layer;
    larder_mounted *inner; /* for a directory, the one inside the wrapping folder */
    larder_fit fit;
    larder_built_index built; /* a file's first block is its number in the fit */
} fitted_layer;

static const fitted_layer *as_fitted(const larder_mounted *layer)
{
    return (const fitted_layer *)layer;
}

static const larder_mod_file *mod_file_of(const fitted_layer *self, larder_listed file)
{
    return &self->fit.files[larder_get32(larder_entry_facts(file.entry) + FACTS_FIRST_BLOCK)];
}

static void release_fitted(larder_mounted *layer)
{
    fitted_layer *const self = (fitted_layer *)layer;
    larder_layer_release(self->inner);
    larder_fit_release(&self->fit, layer->place.allocator);
    larder_release(layer->place.allocator, self->built.bytes);
}

/* ---- Around a catalog ------------------------------------------------------------------------ */

static larder_listed inner_file(const fitted_layer *self, const char *own)
{
    const larder_name path = larder_name_of(own);
    return larder_catalog_file(&self->inner->catalog, path, larder_hash64(own, path.length));
}

static larder_status open_fitted(const larder_mounted *layer, larder_listed file,
                                 larder_content *content, larder_error *error)
{
    const fitted_layer *const self = as_fitted(layer);
    return self->inner->kind->open(self->inner, inner_file(self, mod_file_of(self, file)->own),
                                   content, error);
}

static int64_t time_of_fitted(const larder_mounted *layer, larder_listed file)
{
    const fitted_layer *const self = as_fitted(layer);
    return self->inner->kind->time(self->inner, inner_file(self, mod_file_of(self, file)->own));
}

static const larder_layer_kind fitted_kind = {.find = larder_find_in_catalog,
                                              .list = larder_list_catalog,
                                              .open = open_fitted,
                                              .release = release_fitted};
static const larder_layer_kind fitted_kind_with_times = {.find = larder_find_in_catalog,
                                                         .list = larder_list_catalog,
                                                         .open = open_fitted,
                                                         .time = time_of_fitted,
                                                         .release = release_fitted};

/* ---- Around a directory ---------------------------------------------------------------------- */

/* The game's spelling of a file, or of a folder with its '/', that the directory has at `path`.
 * It is that of a whole file in the folder, and NULL if the mod had none when it was mounted. */
static LARDER_NOINLINE const char *path_in_game(const larder_fit *fit, larder_name path)
{
    larder_path own;
    if (!larder_path_set(&own, fit->wrapping) || !larder_path_append(&own, path)) {
        return NULL;
    }
    size_t first = 0;
    for (size_t end = fit->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (strcmp(fit->files[middle].own, own.text) < 0) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    const size_t length = own.length + (path.text[path.length - 1] != '/');
    for (; first < fit->count && strncmp(fit->files[first].own, own.text, length) == 0; first++) {
        if (fit->files[first].path != NULL) {
            return fit->files[first].path;
        }
    }
    return NULL;
}

static LARDER_NOINLINE void spell_as_on_disk(const fitted_layer *self, larder_attempt *attempt)
{
    larder_path path;
    (void)larder_path_set(&path, larder_name_of_path(&attempt->path));
    const larder_listed file =
        larder_catalog_find(&(larder_catalog){&self->built.index, NULL}, &path, attempt->fold_case);
    if (file.entry.head != NULL) {
        const char *const own = mod_file_of(self, file)->own + self->fit.wrapping.length;
        (void)larder_path_set(&attempt->path, larder_name_of(own));
    }
}

static larder_status find_in_fitted(const larder_mounted *layer, larder_attempt *attempt,
                                    larder_asset *asset, larder_error *error)
{
    const fitted_layer *const self = as_fitted(layer);
    const bool has_respelled = self->built.index.file_count > 0;
    if (larder_is_junk_in_mod(larder_name_of_path(&attempt->path))) {
        return LARDER_NOT_FOUND;
    }
    if (has_respelled) {
        spell_as_on_disk(self, attempt);
    }
    const larder_status status = self->inner->kind->find(self->inner, attempt, asset, error);
    if (status != LARDER_OK) {
        return status;
    }
    const char *const path =
        has_respelled ? path_in_game(&self->fit, larder_name_of(asset->path)) : NULL;
    if (path != NULL) {
        char *room = attempt->live_path;
        larder_set_asset_path(asset, larder_name_of(larder_put_text(&room, larder_name_of(path))));
    }
    asset->layer = layer->id;
    return LARDER_OK;
}

/* Whether the game knows what the directory has at `path` by another spelling, or not at all. */
static bool is_unlisted(const fitted_layer *self, larder_path *path, larder_kind kind)
{
    if (path->length == 0) {
        return false;
    }
    if (larder_is_junk_in_mod(larder_name_of_path(path))) {
        return true;
    }
    const char *const known = kind == LARDER_FILE || larder_path_end_directory(path)
                                  ? path_in_game(&self->fit, larder_name_of_path(path))
                                  : NULL;
    return known != NULL && strncmp(known, path->text, path->length) != 0;
}

static LARDER_NOINLINE larder_status list_as_on_disk(const fitted_layer *self,
                                                     larder_lister *lister, larder_error *error)
{
    larder_lister disk = *lister;
    disk.found = false;
    disk.entries = (larder_entries){.allocator = lister->entries.allocator};
    const larder_status status = self->inner->kind->list(self->inner, &disk, error);

    /* The folder's path on disk becomes the one inside the mod, as the disk spells it. */
    larder_path *const path = &disk.path;
    const size_t start =
        disk.found ? larder_least(strlen(self->inner->place.path), path->length) : path->length;
    memmove(path->text, path->text + start, path->length - start);
    larder_path_cut(path, path->length - start);
    if (disk.found && !is_unlisted(self, path, LARDER_DIRECTORY)) {
        lister->found = true;
        const size_t length = path->length;
        for (size_t at = 0; at < disk.entries.size && !disk.entries.failed;) {
            const char *const entry = (const char *)disk.entries.data + at;
            const larder_name name = larder_name_of(entry + 1);
            at += name.length + 2;
            larder_path_cut(path, length);
            if (larder_path_append(path, name) && !is_unlisted(self, path, (larder_kind)entry[0])) {
                larder_entries_add(&lister->entries, name, (larder_kind)entry[0]);
            }
        }
        (void)larder_path_set(&lister->path, (larder_name){path->text, length - (length > 0)});
    }
    lister->entries.failed |= disk.entries.failed;
    larder_buffer_release(&disk.entries);
    return status;
}

static larder_status list_fitted(const larder_mounted *layer, larder_lister *lister,
                                 larder_error *error)
{
    const fitted_layer *const self = as_fitted(layer);
    const larder_status status = list_as_on_disk(self, lister, error);
    const larder_mounted respelled = {.catalog = {&self->built.index, NULL}};
    return status == LARDER_OK && self->built.index.file_count > 0
               ? larder_list_catalog(&respelled, lister, error)
               : status;
}

static const larder_layer_kind fitted_live_kind = {
    .find = find_in_fitted, .list = list_fitted, .release = release_fitted};

static LARDER_NOINLINE larder_mounted *
enter_wrapping(larder_context *context, const larder_mounted *layer, larder_name wrapping)
{
    larder_path path;
    larder_placement place = layer->place;
    (void)larder_path_set(&path, larder_name_of(place.path));
    (void)larder_path_append(&path, wrapping); /* files were listed in it */
    place.path = path.text;
    return larder_directory_layer_new(&context->disk, &place);
}

/* ---- The catalog ----------------------------------------------------------------------------- */

static bool needs_spelling(const larder_fit *fit, const larder_mod_file *file)
{
    return file->path != file->own + fit->wrapping.length ||
           !larder_name_is_ascii(larder_name_of(file->path));
}

/* By path. Of two spellings, the one that needed no change comes first, which `data_hint` marks. */
static int compare_fitted(const void *left, const void *right)
{
    const larder_file *const a = left;
    const larder_file *const b = right;
    const int order = strcmp(a->path, b->path);
    if (order != 0 || a->data_hint != b->data_hint) {
        return order != 0 ? order : (int)a->data_hint - (int)b->data_hint;
    }
    return (a->first_block > b->first_block) - (a->first_block < b->first_block);
}

/* Returns how many files there are. */
static size_t gather_fitted(fitted_layer *self, larder_file *files)
{
    larder_fit *const fit = &self->fit;
    const bool is_live = larder_layer_is_live(self->inner);
    size_t count = 0;
    for (uint32_t i = 0; i < fit->count; i++) {
        const larder_mod_file *const file = &fit->files[i];
        larder_file record = {0};
        if (file->fate == LARDER_MOD_USED &&
            (is_live ? larder_is_path(larder_name_of(file->path))
                     : larder_listed_record(inner_file(self, file->own), &record))) {
            files[count++] =
                (larder_file){.path = file->path,
                              .path_length = (uint32_t)strlen(file->path),
                              .size = record.size,
                              .content = record.content,
                              .first_block = i,
                              .data_hint = file->path != file->own + fit->wrapping.length};
        }
    }
    qsort(files, count, sizeof *files, compare_fitted);
    size_t kept = 0;
    const char *last = "";
    for (size_t i = 0; i < count; i++) {
        larder_mod_file *const file = &fit->files[files[i].first_block];
        if (strcmp(last, file->path) == 0) {
            file->fate = LARDER_MOD_TWICE;
        } else if (!is_live || needs_spelling(fit, file)) {
            files[kept] = files[i];
            files[kept++].data_hint = 0;
        }
        last = file->path;
    }
    return kept;
}

/* Adds the decomposed form of each part that has one, and then the part, as two texts. */
static LARDER_NOINLINE void gather_spellings(larder_name path, larder_buffer *texts, size_t *count)
{
    for (size_t start = 0; start < path.length;) {
        const larder_name part = larder_part_at(path, start);
        start += part.length + 1;
        if (larder_name_is_ascii(part) || !larder_is_utf8(part)) {
            continue;
        }
        larder_path form;
        larder_path_cut(&form, 0);
        larder_decompose(part, &form);
        if (form.length <= LARDER_MAX_NAME &&
            larder_name_compare(larder_name_of_path(&form), part) != 0) {
            larder_buffer_append(texts, form.text, form.length + 1);
            larder_buffer_append(texts, part.text, part.length);
            larder_buffer_append(texts, "", 1);
            ++*count;
        }
    }
}

/* The pairs of both maps go end to end: the inner layer's aliases, then the spellings. */
static larder_alias *plan_fitted_maps(const fitted_layer *self, larder_buffer *texts,
                                      larder_index_plan *plan)
{
    const larder_catalog *const inner = &self->inner->catalog;
    size_t spellings = 0;
    for (size_t i = 0; i < plan->file_count; i++) {
        gather_spellings(larder_name_of(plan->files[i].path), texts, &spellings);
    }
    const uint64_t most = (uint64_t)larder_catalog_pair_count(inner, LARDER_ALIASES) + spellings;
    larder_alias *const pairs =
        texts->failed ? NULL : larder_allocate(texts->allocator, most * sizeof *pairs);
    if (pairs == NULL) {
        return NULL;
    }
    size_t aliases = 0;
    larder_alias alias;
    for (size_t position = 0; larder_catalog_next_alias(inner, &position, &alias);) {
        pairs[aliases++] = alias;
    }
    const char *text = texts->data;
    for (size_t i = 0; i < spellings; i++) {
        const char *const target = text + strlen(text) + 1;
        pairs[aliases + i] = (larder_alias){text, target};
        text = target + strlen(target) + 1;
    }
    plan->maps[LARDER_ALIASES] = pairs;
    plan->map_sizes[LARDER_ALIASES] = aliases;
    plan->maps[LARDER_SPELLINGS] = pairs + aliases;
    plan->map_sizes[LARDER_SPELLINGS] = spellings;
    return pairs;
}

static larder_status index_fitted(fitted_layer *self, larder_error *error)
{
    larder_placement place = self->layer.place;
    place.mount_point = ""; /* the paths have it already */
    larder_buffer texts = {.allocator = place.allocator};
    larder_file *const files =
        larder_allocate(place.allocator, (uint64_t)self->fit.count * sizeof *files);
    larder_index_plan plan = {.files = files,
                              .file_count = files != NULL ? gather_fitted(self, files) : 0};
    larder_alias *const pairs = files != NULL ? plan_fitted_maps(self, &texts, &plan) : NULL;
    const larder_status status = pairs != NULL
                                     ? larder_build_index(&plan, &place, &self->built, error)
                                     : LARDER_OUT_OF_MEMORY(error, place.label);
    larder_release(place.allocator, pairs);
    larder_release(place.allocator, files);
    larder_buffer_release(&texts);
    return status;
}

/* ---- Fitting --------------------------------------------------------------------------------- */

static bool has_loose_files(const larder_mounted *layer)
{
    larder_cursor cursor = {.catalog = layer->catalog};
    for (larder_listed file; (file = larder_cursor_next(&cursor)).entry.head != NULL;) {
        if (larder_entry_has(file.entry, LARDER_FILE_LOOSE)) {
            return true;
        }
    }
    return false;
}

static bool fits_as_it_is(const larder_mounted *layer, const larder_fit *fit)
{
    if (larder_layer_is_live(layer)) {
        return false; /* junk may yet come */
    }
    const bool is_pack = larder_layer_packs(layer).base != NULL;
    bool fits = is_pack || fit->warning == NULL; /* a pack was laid out on purpose */
    for (size_t i = 0; fits && i < fit->count; i++) {
        const larder_mod_file *const file = &fit->files[i];
        fits = file->path == file->own && (is_pack || !needs_spelling(fit, file));
    }
    /* A loose file is found on disk by the path that its pack has for it. */
    return fits || (is_pack && has_loose_files(layer));
}

static const larder_layer_kind *kind_around(const larder_mounted *inner)
{
    if (larder_layer_is_live(inner)) {
        return &fitted_live_kind;
    }
    return inner->kind->time != NULL ? &fitted_kind_with_times : &fitted_kind;
}

larder_status larder_fit_layer(larder_context *context, larder_mounted **layer, larder_error *error)
{
    larder_mounted *const given = *layer;
    larder_fit fit;
    const larder_ticket ticket = larder_pin(context);
    larder_status status = larder_plan_fit(larder_current(context), given, &fit, error);
    larder_unpin(context, ticket);
    if (status != LARDER_OK || fits_as_it_is(given, &fit)) {
        larder_fit_release(&fit, given->place.allocator);
        return status;
    }
    fitted_layer *const self = larder_layer_new(kind_around(given), sizeof *self, &given->place);
    if (self == NULL) {
        larder_fit_release(&fit, given->place.allocator);
        return LARDER_OUT_OF_MEMORY(error, given->place.label);
    }
    const bool is_live = larder_layer_is_live(given);
    self->fit = fit;
    self->inner =
        is_live ? enter_wrapping(context, given, fit.wrapping) : larder_layer_retain(given);
    status = self->inner != NULL ? index_fitted(self, error)
                                 : LARDER_OUT_OF_MEMORY(error, given->place.label);
    if (status != LARDER_OK) {
        larder_layer_release(&self->layer);
        return status;
    }
    if (!is_live) {
        self->layer.catalog.index = &self->built.index;
        self->layer.file_count = self->built.index.file_count;
    }
    larder_layer_release(given);
    *layer = &self->layer;
    return LARDER_OK;
}

const larder_fit *larder_fit_of(const larder_mounted *layer)
{
    return layer->kind->release == release_fitted ? &as_fitted(layer)->fit : NULL;
}
