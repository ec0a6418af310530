/* For each variant and each resolution: what it holds, and what only the others do. */
#include "report.h"

#include <string.h>

#include "../references/formats/image.h"
#include "../support/json_output.h"

/* Variants are compared with variants, and resolutions with resolutions. */
typedef struct variant_table {
    const check_result *check;
    text_list columns; /* "" stands for the files outside the others */
    const char *outside;
    const char **folders; /* for each file: the column that holds it, or NULL */
    table rows;           /* a path less that folder, to its files */
} variant_table;

static bool is_in(const variant_table *tally, size_t file, const char *column)
{
    return tally->folders[file] && strcmp(tally->folders[file], column) == 0;
}

/* Sounds and data lie outside every size, and are meant to. */
static bool is_sized(const variant_table *tally, const number_list *row)
{
    const size_t first = row->items[0];
    return row->count > 1 || !is_in(tally, first, "") ||
           is_image_path(check_file(tally->check, first)->path);
}

static json_t *column_json(const variant_table *tally, const char *column)
{
    json_t *lacks = json_array();
    size_t count = 0;
    uint64_t raw = 0;
    for (size_t i = 0; i < tally->rows.rows.count; i++) {
        const number_list *row = &tally->rows.rows.items[i].numbers;
        const size_t before = count;
        for (size_t j = 0; j < row->count; j++) {
            if (is_in(tally, row->items[j], column)) {
                count++;
                raw += check_file(tally->check, row->items[j])->size;
            }
        }
        if (count == before && is_sized(tally, row)) {
            const char *other = check_file(tally->check, row->items[0])->path;
            json_array_append_new(lacks, cli_json_text(other));
        }
    }
    return json_pack("{so so so so}", "name", cli_json_text(*column ? column : tally->outside),
                     "files", cli_json_number(count), "raw", cli_json_number(raw), "lacks", lacks);
}

static void add_file(variant_table *tally, size_t file, const char *folder, const char *rest)
{
    if (!check_file(tally->check, file)->excluded) {
        tally->folders[file] = folder;
        table_add(&tally->rows, rest, file);
    }
}

static void finish(variant_table *tally, json_t *list)
{
    for (size_t i = 0; tally->columns.count > 1 && i < tally->columns.count; i++) {
        json_array_append_new(list, column_json(tally, tally->columns.items[i]));
    }
    free(tally->columns.items);
    free(tally->folders);
    table_release(&tally->rows);
}

static variant_table begin(const check_result *check, const char *outside)
{
    return (variant_table){.check = check,
                           .outside = outside,
                           .folders = cli_allocate(check->assets.files.count, sizeof(char *))};
}

static void compare_variants(const check_result *check, json_t *list)
{
    variant_table tally = begin(check, "the root");
    for (size_t i = 0; i < check->devices.variants.count; i++) {
        LIST_ADD(tally.columns, check->devices.variants.items[i]);
    }
    for (size_t i = 0; i < check->assets.files.count; i++) {
        const file_variant *place = check_variant(check, i);
        if (place->variant != NO_VARIANT) {
            add_file(&tally, i, check->devices.variants.items[place->variant], place->family);
        }
    }
    finish(&tally, list);
}

/* Each device begins with another resolution, and one may have none. */
static void compare_resolutions(const check_result *check, json_t *list)
{
    variant_table tally = begin(check, "no resolution");
    bool has_plain = false;
    for (size_t i = 0; i < check->devices.all.count; i++) {
        const size_t first = check->devices.all.items[i].first_resolution;
        if (first == tally.columns.count) {
            LIST_ADD(tally.columns, first < check->devices.resolutions.count
                                        ? check->devices.resolutions.items[first]
                                        : "");
            has_plain = !*tally.columns.items[first];
        }
    }
    for (size_t i = 0; i < check->assets.files.count; i++) {
        const file_variant *place = check_variant(check, i);
        if (*place->resolution || has_plain) {
            add_file(&tally, i, place->resolution, place->plain_path);
        }
    }
    finish(&tally, list);
}

json_t *report_variants(const check_result *check)
{
    json_t *list = json_array();
    compare_variants(check, list);
    compare_resolutions(check, list);
    return list;
}
