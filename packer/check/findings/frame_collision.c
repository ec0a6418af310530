/* frame-collision: sheets that define the same sprite frame, in the one table that all share. */
#include "../../../common/memory.h"
#include "../../../common/names.h"
#include "../size_marks.h"
#include "findings.h"

typedef struct collision_search {
    check_result *check;
    const char **sizeless; /* for each sheet: its family, less all that looks like a size */
    table by_sheets;  /* the sizeless names of some sheets, joined, to the frames that they share */
    table undeclared; /* what looks like a resolution, to its sheets */
} collision_search;

/* ---- Resolutions that were not declared ------------------------------------------------------ */

static void find_sizes(collision_search *search)
{
    check_result *check = search->check;
    const size_t count = check->assets.files.count;
    const char **sizes = cli_allocate(count, sizeof *sizes);
    table twins = {0};
    for (size_t i = 0; i < count; i++) {
        if (check_file(check, i)->document.frame_count > 0) {
            search->sizeless[i] = without_size(check, i, &sizes[i]);
            table_add(&twins, search->sizeless[i], i);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const table_row *row = sizes[i] ? table_find(&twins, search->sizeless[i]) : NULL;
        for (size_t j = 0; row && j < row->numbers.count; j++) {
            if (strcmp(check_variant(check, row->numbers.items[j])->family,
                       check_variant(check, i)->family) != 0) {
                table_add(&search->undeclared, sizes[i], i);
                break;
            }
        }
    }
    table_release(&twins);
    free(sizes);
}

static void report_undeclared(check_result *check, const table *undeclared)
{
    finding *found = finding_begin(check, CODE_FRAME_COLLISION, LEVEL_NOTE);
    text_list sizes = {0};
    for (size_t i = 0; i < undeclared->rows.count; i++) {
        const table_row *row = &undeclared->rows.items[i];
        LIST_ADD(sizes, row->key);
        for (size_t j = 0; j < row->numbers.count; j++) {
            finding_add_file(found, check_file(check, row->numbers.items[j])->path, NULL);
        }
    }
    found->message = check_text(
        check, "%s %s like %s; %s there %s taken for variants of others, not for collisions",
        list_in_words(check, &sizes, "\""), sizes.count == 1 ? "looks" : "look",
        sizes.count == 1 ? "an undeclared resolution" : "undeclared resolutions",
        cli_count(found->paths.count, "sheet").text, found->paths.count == 1 ? "is" : "are");
    found->advice = "Declare such folders with --resolution or --variants, or leave out those that "
                    "the game never selects.";
    free(sizes.items);
}

/* ---- Collisions ------------------------------------------------------------------------------ */

static void group_frame(collision_search *search, size_t frame)
{
    const number_list *sheets = &search->check->graph.frames.rows.items[frame].numbers;
    bool collides = false;
    for (size_t i = 1; i < sheets->count && !collides; i++) {
        collides =
            strcmp(search->sizeless[sheets->items[i]], search->sizeless[sheets->items[0]]) != 0;
    }
    if (!collides) {
        return;
    }
    /* By their sizeless names, so that each size does not repeat the finding. */
    text_list names = {0};
    for (size_t i = 0; i < sheets->count; i++) {
        LIST_ADD(names, search->sizeless[sheets->items[i]]);
    }
    text_list_sort(&names);
    larder_buffer key = {.allocator = &cli_allocator};
    for (size_t i = 0; i < names.count; i++) {
        larder_buffer_append_text(&key, names.items[i]);
        larder_buffer_append(&key, i + 1 < names.count ? "\n" : "", 1);
    }
    table_add(&search->by_sheets, key.data, frame);
    larder_buffer_release(&key);
    free(names.items);
}

static void report_collision(check_result *check, const number_list *frames)
{
    finding *found = finding_begin(check, CODE_FRAME_COLLISION, LEVEL_WARNING);
    for (size_t i = 0; i < frames->count; i++) {
        const table_row *frame = &check->graph.frames.rows.items[frames->items[i]];
        LIST_ADD(found->names, check_text(check, "%s", frame->key));
        for (size_t j = 0; j < frame->numbers.count; j++) {
            LIST_ADD(found->paths, check_file(check, frame->numbers.items[j])->path);
        }
    }
    text_list_sort(&found->paths);
    const table_row *first = &check->graph.frames.rows.items[frames->items[0]];
    const char *note = check_text(check, "defines \"%s\"", first->key);
    for (size_t i = 0; i < first->numbers.count; i++) {
        const inventory_file *sheet = check_file(check, first->numbers.items[i]);
        const frame_name *frame = sheet->document.frames;
        while (strcmp(frame->text, first->key) != 0) {
            frame++;
        }
        LIST_ADD(found->places, (finding_place){sheet->path, frame->line, true, note});
    }
    found->message = check_text(check, "%s share %s: %s", list_in_words(check, &found->paths, ""),
                                cli_count(frames->count, "frame name").text,
                                list_in_words(check, &found->names, "\""));
    found->advice =
        check->is_on_cocos
            ? "Rename the frames if these sheets can be loaded together: the engine keeps one "
              "frame for each name."
            : "Rename the frames if the game keeps those of all sheets in one table.";
}

void find_frame_collisions(check_result *check)
{
    collision_search search = {
        check, .sizeless = cli_allocate(check->assets.files.count, sizeof(const char *))};
    find_sizes(&search);
    for (size_t i = 0; i < check->graph.frames.rows.count; i++) {
        group_frame(&search, i);
    }
    for (size_t i = 0; i < search.by_sheets.rows.count; i++) {
        report_collision(check, &search.by_sheets.rows.items[i].numbers);
    }
    if (search.undeclared.rows.count > 0) {
        report_undeclared(check, &search.undeclared);
    }
    free(search.sizeless);
    table_release(&search.by_sheets);
    table_release(&search.undeclared);
}
