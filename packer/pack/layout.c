/* First come the files that the traces of --order used, then their other variants, then the rest.
 *
 * Of the rest, the files to keep raw lead, so that equal files can share their bytes. Small files
 * come before larger ones. Otherwise the order is by path.
 */
#include "layout.h"

#include "../references/text/read_trace.h"
#include "../support/message.h"
#include "../write/writer.h"
#include "source_graph.h"
#include "treatment.h"

/* A call for a file to lie in some run. Run 0 is what the traced game read. Every other is one
 * search path and resolution, so that each kind of device finds its own variants side by side. */
typedef struct wanted_place {
    size_t run;
    size_t turn;
    size_t file;
} wanted_place;

typedef struct tracer {
    source_names names;
    LIST_OF(wanted_place) claims;
} tracer;

static void claim_file(tracer *self, size_t run, size_t file)
{
    const wanted_place next = {run, self->claims.count, file};
    LIST_ADD(self->claims, next);
}

static void claim_traced(void *user, const traced_name *traced)
{
    tracer *const self = user;
    finder *const names = &self->names.finder;
    if (traced->name == NULL) {
        return;
    }
    size_t used = inventory_find(&self->names.assets, traced->path);
    if (used == NO_FILE) {
        used = finder_winner(names, traced->name, traced->is_full_path);
    }
    if (used != NO_FILE) {
        claim_file(self, 0, used);
    }
    const match_list *const matches = finder_matches(names, traced->name, traced->is_full_path);
    for (size_t i = 0; i < matches->count; i++) {
        const finder_match one = matches->items[i];
        if (match_is_found(names, one)) {
            const size_t rule = one.search_path * (LARDER_MAX_RESOLUTIONS + 1) + one.resolution;
            claim_file(self, 1 + rule, one.file);
        }
    }
}

static int compare_claims(const void *left, const void *right)
{
    const wanted_place *const a = left;
    const wanted_place *const b = right;
    return a->run != b->run ? (a->run > b->run) - (a->run < b->run)
                            : (a->turn > b->turn) - (a->turn < b->turn);
}

static larder_status read_claims(larder_strings traces, tracer *self, larder_error *error)
{
    for (size_t i = 0; i < traces.count; i++) {
        const size_t earlier = self->claims.count;
        const size_t warnings = cli_warnings().count;
        const larder_status status = each_traced_name(traces.items[i], claim_traced, self, error);
        if (status != LARDER_OK) {
            return status;
        }
        if (self->claims.count == earlier && cli_warnings().count == warnings) {
            cli_warning("--order %s: none of its names finds a file of this pack", traces.items[i]);
        }
    }
    if (self->claims.count > 0) {
        qsort(self->claims.items, self->claims.count, sizeof(wanted_place), compare_claims);
    }
    return LARDER_OK;
}

static larder_status place_traced(const pack_options *options, const larder_index_plan *plan,
                                  const pack_source *source, pack_layout *layout, bool *placed,
                                  larder_error *error)
{
    tracer self = {0};
    names_open(source, plan, &self.names);
    const larder_status status = read_claims(options->orders, &self, error);
    for (size_t i = 0; i < self.claims.count; i++) {
        const size_t file = self.claims.items[i].file;
        if (!placed[file] && layout->treatments[file] != TREAT_LEAVE_LOOSE) {
            placed[file] = true;
            layout->files[layout->ordered++] = (uint32_t)file;
        }
    }
    names_close(&self.names);
    free(self.claims.items);
    return status;
}

static void place_rest(const pack_source *source, pack_layout *layout, const bool *placed)
{
    size_t count = layout->ordered;
    for (unsigned turn = 0; turn < 2 * (TREAT_LEAVE_LOOSE + 1); turn++) {
        for (uint32_t i = 0; i < source->count; i++) {
            if (layout->treatments[i] == turn / 2 && !placed[i] &&
                (source->files[i].size >= CLI_SMALL_FILE) == turn % 2) {
                layout->files[count++] = i;
            }
        }
    }
}

larder_status layout_plan(const pack_options *options, const larder_index_plan *rules,
                          const pack_source *source, pack_layout *layout, larder_error *error)
{
    *layout = (pack_layout){.files = cli_allocate(source->count, sizeof *layout->files),
                            .treatments = cli_allocate(source->count, 1)};
    for (size_t i = 0; i < source->count; i++) {
        layout->treatments[i] = (uint8_t)treatment_of(options, source->files[i].path);
        if (layout->treatments[i] == TREAT_COMPRESS) {
            layout->bytes_to_compress += source->files[i].size;
        }
    }
    bool *const placed = cli_allocate(source->count, sizeof *placed);
    const larder_status status = options->orders.count > 0
                                     ? place_traced(options, rules, source, layout, placed, error)
                                     : LARDER_OK;
    place_rest(source, layout, placed);
    free(placed);
    return status;
}

void layout_release(pack_layout *layout)
{
    free(layout->files);
    free(layout->treatments);
}
