/* variant-gap: a name that some devices cannot find, or a sheet and an image of different sizes. */
#include "../size_marks.h"
#include "findings.h"

typedef struct gap_search {
    check_result *check;
    const device *on;
    table failed; /* name to the uses that found nothing under it */
    table gaps;   /* name to the devices that lack it */
} gap_search;

static const char *variant_of(const check_result *check, size_t variant)
{
    return variant == NO_VARIANT ? "" : check->devices.variants.items[variant];
}

/* ---- Names that a device lacks --------------------------------------------------------------- */

static const char *variant_name(const check_result *check, const device *on, size_t file)
{
    const file_variant *place = check_variant(check, file);
    return place->variant == NO_VARIANT ? shortest_name(on, file) : place->family;
}

/* A variant must have the file itself: what stands behind it is of another size. */
static bool device_lacks(check_result *check, const device *on, size_t file)
{
    const size_t variant = on->variant;
    const file_variant *place = check_variant(check, file);
    const char *name = variant_name(check, on, file);
    const table_row *family = table_find(&check->devices.variant_names, name);
    if (!family || (place->variant == NO_VARIANT && !*place->resolution) ||
        finder_alias(&check->devices.names, name)) {
        return false;
    }
    bool is_in_variant = place->variant == NO_VARIANT || !*variant_of(check, variant);
    for (size_t i = 0; i < family->numbers.count && !is_in_variant; i++) {
        is_in_variant = check_variant(check, family->numbers.items[i])->variant == variant;
    }
    return !is_in_variant || look_up(on, name, false).kind == ANSWER_GAP;
}

/* Each size of a sheet may have images of its own, for which no other size asks. */
static bool is_private(check_result *check, const device *on, size_t file)
{
    const size_t first = check->graph.facts[file].first_use;
    const name_request *asked = first == NO_USE ? NULL : &check->graph.uses.items[first].asked;
    return asked && asked->origin == FROM_ASSET && !device_lacks(check, on, asked->referrer);
}

static void collect_gaps(gap_search *search)
{
    check_result *check = search->check;
    const device *on = search->on;
    for (size_t i = 0; i < check->assets.files.count; i++) {
        if (may_differ(on, i) && !check_file(check, i)->excluded && device_lacks(check, on, i) &&
            !is_private(check, on, i)) {
            table_add(&search->gaps, variant_name(check, on, i),
                      (size_t)(on - check->devices.all.items));
        }
    }
}

/* Adds "2x", "devices below hd" or "2x below hd", unless a device before it says as much. */
static void add_device_words(check_result *check, const number_list *devices, size_t at,
                             text_list *words)
{
    const device *lacking = &check->devices.all.items[devices->items[at]];
    if (at > 0 && check->devices.all.items[devices->items[at - 1]].variant == lacking->variant) {
        return;
    }
    const char *variant = folder_in_words(variant_of(check, lacking->variant));
    if (lacking->first_resolution == 0) {
        LIST_ADD(*words, variant);
        return;
    }
    const char *dropped = check->devices.resolutions.items[lacking->first_resolution - 1];
    LIST_ADD(*words, lacking->variant == NO_VARIANT
                         ? check_text(check, "devices below %s", dropped)
                         : check_text(check, "%s below %s", variant, dropped));
}

static void report_gap(gap_search *search, const table_row *gap)
{
    check_result *check = search->check;
    finding *found = finding_begin(check, CODE_VARIANT_GAP, LEVEL_WARNING);
    const char *name = check_text(check, "%s", gap->key);
    const number_list *files = &table_row_for(&check->devices.variant_names, name)->numbers;
    for (size_t i = 0; i < files->count; i++) {
        finding_add_file(found, check_file(check, files->items[i])->path, NULL);
    }
    const char *present = list_in_words(check, &found->paths, "");
    text_list lacking = {0};
    for (size_t i = 0; i < gap->numbers.count; i++) {
        add_device_words(check, &gap->numbers, i, &lacking);
    }
    const table_row *uses = table_find(&search->failed, name);
    for (size_t i = 0; uses && i < uses->numbers.count; i++) {
        finding_add_use(check, found, &check->graph.uses.items[uses->numbers.items[i]]);
    }
    LIST_ADD(found->names, name);
    found->message = check_text(check, "\"%s\" is missing for %s; there is only %s", name,
                                list_in_words(check, &lacking, ""), present);
    const bool lacks_size = check->devices.variants.count == 0 || variants_are_sizes(check);
    found->advice =
        lacks_size ? "Add the missing sizes." : "Add the file to each variant that lacks it.";
    free(lacking.items);
}

static void note_failures(gap_search *search)
{
    check_result *check = search->check;
    const device *on = search->on;
    for (size_t i = 0; i < check->graph.uses.count; i++) {
        const use *one = &check->graph.uses.items[i];
        if (one->got.kind == ANSWER_GAP && one->on == on &&
            one->asked.target.on_miss != MISS_EXPECTED) {
            const char *asked = check_clean(
                check, "", unaliased(&check->devices.names, one->asked.target.name, false));
            const size_t file = table_find(&check->devices.variant_names, asked)->numbers.items[0];
            if (!check_file(check, file)->excluded) {
                const char *name = variant_name(check, on, file);
                table_add(&search->failed, name, i);
                table_add(&search->gaps, name, (size_t)(on - check->devices.all.items));
            }
        }
    }
}

/* ---- Sheets with an image of another size ---------------------------------------------------- */

static bool mixes_sizes(const check_result *check, const use *one)
{
    const name_request *asked = &one->asked;
    if (asked->origin != FROM_ASSET || asked->target.form == NAME_PATH ||
        asked->target.on_miss == MISS_EXPECTED || asked->target.route == ROUTE_GUESS ||
        one->got.file == NO_FILE || check_file(check, one->got.file)->excluded) {
        return false;
    }
    const document_kind kind = check_file(check, asked->referrer)->document.kind;
    const file_variant *sheet = check_variant(check, asked->referrer);
    const file_variant *image = check_variant(check, one->got.file);
    return (kind == DOCUMENT_SHEET || kind == DOCUMENT_FONT || kind == DOCUMENT_SPINE_ATLAS) &&
           (strcmp(sheet->resolution, image->resolution) != 0 || sheet->variant != image->variant);
}

static void report_mixed_sizes(check_result *check)
{
    table pairs = {0};
    for (size_t i = 0; i < check->graph.uses.count; i++) {
        const use *one = &check->graph.uses.items[i];
        if (!mixes_sizes(check, one) ||
            !table_insert(&pairs,
                          check_text(check, "%zu:%zu", one->asked.referrer, one->got.file))) {
            continue;
        }
        const inventory_file *sheet = check_file(check, one->asked.referrer);
        const char *image = check_file(check, one->got.file)->path;
        finding *found = finding_begin(check, CODE_VARIANT_GAP, LEVEL_WARNING);
        finding_add_use(check, found, one);
        LIST_ADD(found->paths, image);
        found->message = check_text(
            check, "the %s %s ends up with %s, which is for another %s",
            document_kind_text(sheet->document.kind), sheet->path, image,
            differ_in_size(check, one->asked.referrer, one->got.file) ? "size" : "variant");
        found->advice = "Keep each image and its description together, or the frames will "
                        "be cut from the wrong places.";
    }
    table_release(&pairs);
}

void find_variant_gaps(check_result *check)
{
    gap_search search = {.check = check};
    for (size_t i = 0; check->devices.variant_names.rows.count > 0 && i < check->devices.all.count;
         i++) {
        search.on = &check->devices.all.items[i];
        collect_gaps(&search);
        note_failures(&search);
    }
    for (size_t i = 0; i < search.gaps.rows.count; i++) {
        report_gap(&search, &search.gaps.rows.items[i]);
    }
    report_mixed_sizes(check);
    table_release(&search.failed);
    table_release(&search.gaps);
}
