/* A merge holds while the name finds the same bytes with its alias as it would without. */
#include "stale_merges.h"

#include "../../common/error.h"
#include "../../common/hash.h"
#include "../support/merges.h"
#include "source_graph.h"

#define WRITE_IT_ANEW "run 'larder check --merge-copies' again"

typedef struct merge_checker {
    const pack_options *options;
    const pack_source *source;
    source_names names; /* with no aliases */
    larder_hash *hashes;
    bool *is_hashed;
} merge_checker;

/* The name's winner, and its variants for other resolutions. */
static void add_files_of(merge_checker *self, const char *name, number_list *files)
{
    finder *const names = &self->names.finder;
    const size_t winner = finder_winner(names, name, false);
    if (winner == NO_FILE) {
        return;
    }
    LIST_ADD(*files, winner);
    const match_list *const matches = finder_matches(names, name, false);
    for (size_t i = 0; i < matches->count; i++) {
        const finder_match one = matches->items[i];
        if (match_is_found(names, one) && *folder_at(&names->resolutions, one.resolution) != '\0') {
            LIST_ADD(*files, one.file);
        }
    }
}

static larder_status hash_once(merge_checker *self, size_t file, larder_error *error)
{
    if (self->is_hashed[file]) {
        return LARDER_OK;
    }
    self->is_hashed[file] = true;
    return source_hash(self->source, &self->source->files[file], self->options->output, NULL,
                       &self->hashes[file], error);
}

static larder_status compare(merge_checker *self, size_t a, size_t b, larder_error *error)
{
    larder_status status = hash_once(self, a, error);
    if (status == LARDER_OK) {
        status = hash_once(self, b, error);
    }
    if (status != LARDER_OK || larder_hash_equal(&self->hashes[a], &self->hashes[b])) {
        return status;
    }
    larder_path first;
    larder_path second;
    (void)source_full_path(self->source, &self->source->files[a], &first, NULL);
    (void)source_full_path(self->source, &self->source->files[b], &second, NULL);
    return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, self->options->rules.aliases,
                       "merges %s with %s, but they differ now; " WRITE_IT_ANEW, first.text,
                       second.text);
}

/* A copy that has been deleted since is no loss. */
static larder_status check_merge(merge_checker *self, const char *before, const char *target,
                                 larder_error *error)
{
    number_list files = {0};
    add_files_of(self, before, &files);
    const size_t copy_count = files.count;
    add_files_of(self, target, &files);
    larder_status status = LARDER_OK;
    if (copy_count > 0 && files.count == copy_count) {
        status =
            LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, self->options->rules.aliases,
                        "merges '%s' with '%s', which is gone; " WRITE_IT_ANEW, before, target);
    }
    for (size_t i = 1; status == LARDER_OK && copy_count > 0 && i < files.count; i++) {
        status = compare(self, files.items[0], files.items[i], error);
    }
    free(files.items);
    return status;
}

larder_status refuse_stale_merges(const pack_options *options, const pack_rules *rules,
                                  const pack_source *source, larder_error *error)
{
    plist_t record = options->rules.aliases != NULL ? merges_read(options->rules.aliases) : NULL;
    if (record == NULL) {
        return LARDER_OK;
    }
    merge_checker self = {.options = options,
                          .source = source,
                          .hashes = cli_allocate(source->count, sizeof *self.hashes),
                          .is_hashed = cli_allocate(source->count, sizeof *self.is_hashed)};
    larder_index_plan unaliased = rules->plan;
    unaliased.map_sizes[LARDER_ALIASES] = 0;
    names_open(source, &unaliased, &self.names);
    larder_status status = LARDER_OK;
    for (size_t i = 0; status == LARDER_OK && i < rules->plan.map_sizes[LARDER_ALIASES]; i++) {
        const larder_alias *const alias = &rules->plan.maps[LARDER_ALIASES][i];
        plist_t before = plist_dict_get_item(record, alias->name);
        if (PLIST_IS_STRING(before)) {
            status = check_merge(&self, plist_get_string_ptr(before, NULL), alias->target, error);
        }
    }
    names_close(&self.names);
    free(self.is_hashed);
    free(self.hashes);
    plist_free(record);
    return status;
}
