/* Working out the devices, and looking names up on one. */
#include "devices.h"

#include "../../../common/error.h"
#include "../text/slices.h"

static size_t variant_number(const device_set *set, const char *directory)
{
    for (size_t i = 0; i < set->variants.count; i++) {
        if (strcmp(set->variants.items[i], directory) == 0) {
            return i;
        }
    }
    return NO_VARIANT;
}

static larder_status add_variants(device_set *set, const char *list, larder_error *error)
{
    for (const char *rest = list + strspn(list, ", "); *rest; rest += strspn(rest, ", ")) {
        size_t length = strcspn(rest, ",");
        const char *next = rest + length;
        while (length > 0 && rest[length - 1] == ' ') {
            length--;
        }
        const char *variant =
            keep_clean(&set->strings, "", keep_text(&set->strings, "%.*s", (int)length, rest));
        if (*variant && !larder_is_path(larder_name_of(variant))) {
            return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, "--variants",
                               "%s is not a folder inside the root", variant);
        }
        if (variant_number(set, variant) == NO_VARIANT) {
            LIST_ADD(set->variants, variant);
        }
        rest = next;
    }
    return LARDER_OK;
}

/* ---- Files ----------------------------------------------------------------------------------- */

/* Where the resolution starts in the path, or NULL if that is not the folder that it lies in. */
static const char *resolution_in(const char *path, const char *resolution)
{
    const char *end = strrchr(path, '/');
    const size_t length = strlen(resolution);
    if (!end || length == 0 || length > (size_t)(end - path)) {
        return NULL;
    }
    const char *start = end - length;
    return (start == path || start[-1] == '/') && memcmp(start, resolution, length) == 0 ? start
                                                                                         : NULL;
}

const char *without_resolution(cli_arena *strings, const char *path, const char *resolution)
{
    const char *start = resolution_in(path, resolution);
    return start ? keep_text(strings, "%.*s%s", (int)(start - path), path,
                             start + strlen(resolution) + 1)
                 : NULL;
}

bool may_differ(const device *on, size_t file)
{
    return on->first_resolution == 0 ||
           resolution_in(on->set->assets->files.items[file].path,
                         on->set->resolutions.items[on->first_resolution - 1]);
}

const char *shortest_name(const device *on, size_t file)
{
    const table *known = &on->set->names.search_paths.folders;
    const char *path = on->set->files[file].plain_path;
    const char *name = path;
    for (const char *end = strchr(path, '/'); end && known->rows.count > 1;
         end = strchr(end + 1, '/')) {
        const table_row *row = table_find_n(known, path, (size_t)(end - path));
        name = row && on->ranks[row - known->rows.items] != NO_RANK ? end + 1 : name;
    }
    return name;
}

static void find_resolution(device_set *set, const char *path, file_variant *place)
{
    place->resolution = "";
    place->plain_path = path;
    for (size_t i = 0; i < set->resolutions.count; i++) {
        const char *resolution = set->resolutions.items[i];
        const char *plain = without_resolution(&set->strings, path, resolution);
        if (plain && strlen(resolution) > strlen(place->resolution)) {
            place->resolution = resolution;
            place->plain_path = plain;
        }
    }
}

static void find_variant(const device_set *set, file_variant *place)
{
    place->variant = NO_VARIANT;
    place->family = place->plain_path;
    for (size_t i = 0; i < set->variants.count; i++) {
        const char *inside = path_inside(set->variants.items[i], place->plain_path);
        if (inside && inside > place->family) {
            place->variant = i;
            place->family = inside;
        }
    }
}

static void add_variant_names(device_set *set, size_t file, larder_strings search_paths)
{
    const file_variant *place = &set->files[file];
    if (place->variant != NO_VARIANT) {
        table_add(&set->variant_names, place->family, file);
    }
    for (size_t i = 0; *place->resolution && i < search_paths.count; i++) {
        const char *name = path_inside(search_paths.items[i], place->plain_path);
        if (name) {
            table_add(&set->variant_names, name, file);
        }
    }
}

/* ---- Devices --------------------------------------------------------------------------------- */

/* The order with no resolution at all is tried only if the game seems to use it: when nothing else
 * is left to drop to, or when plain files stand behind a fair share of the last resolution's. */
static size_t count_orders(const device_set *set)
{
    size_t named = 0;
    while (named < set->resolutions.count && *set->resolutions.items[named]) {
        named++;
    }
    if (named <= 1) {
        return named + 1;
    }
    size_t files = 0;
    size_t backed = 0;
    for (size_t i = 0; i < set->assets->files.count; i++) {
        if (set->files[i].resolution == set->resolutions.items[named - 1]) {
            files++;
            backed += inventory_find(set->assets, set->files[i].plain_path) != NO_FILE;
        }
    }
    return 2 * backed >= files ? named + 1 : named;
}

/* The variant takes the place of the first variant in the list, or else goes in front. */
static text_list search_paths_with(const device_set *set, size_t variant, larder_strings given)
{
    size_t place = 0;
    for (size_t i = given.count; i-- > 0;) {
        if (*given.items[i] && variant_number(set, given.items[i]) != NO_VARIANT) {
            place = i;
        }
    }
    text_list list = {0};
    for (size_t i = 0; i < given.count; i++) {
        if (i == place && variant != NO_VARIANT && *set->variants.items[variant]) {
            LIST_ADD(list, set->variants.items[variant]);
        }
        if (!*given.items[i] || variant_number(set, given.items[i]) == NO_VARIANT) {
            LIST_ADD(list, given.items[i]);
        }
    }
    return list;
}

static void add_device(device_set *set, size_t variant, size_t first_resolution,
                       larder_strings given)
{
    const table *known = &set->names.search_paths.folders;
    const device added = {set, variant, first_resolution, search_paths_with(set, variant, given),
                          cli_allocate(known->rows.count, sizeof(size_t))};
    for (size_t i = 0; i < known->rows.count; i++) {
        added.ranks[i] = NO_RANK;
    }
    for (size_t i = 0; i < added.search_paths.count; i++) {
        added.ranks[table_find(known, added.search_paths.items[i]) - known->rows.items] = i;
    }
    LIST_ADD(set->all, added);
}

static text_list cleaned(const folder_list *folders)
{
    text_list list = {0};
    for (size_t i = 0; i < folders->folders.rows.count; i++) {
        LIST_ADD(list, folder_at(folders, i));
    }
    return list;
}

larder_status devices_open(const inventory *assets, const name_rules *rules,
                           larder_strings variants, device_set *set, larder_error *error)
{
    *set = (device_set){.assets = assets,
                        .files = cli_allocate(assets->files.count, sizeof(file_variant))};
    for (size_t i = 0; i < variants.count; i++) {
        const larder_status status = add_variants(set, variants.items[i], error);
        if (status != LARDER_OK) {
            return status;
        }
    }
    larder_context *context = assets->input.context;
    bool has_root = false;
    for (size_t i = 0; i < rules->search_paths.count; i++) {
        const char *folder = rules->search_paths.items[i];
        LIST_ADD(set->search_paths, folder);
        has_root |= !*folder;
        set->searches_outside |= context && larder_is_absolute(context, folder);
    }
    if (!has_root) {
        LIST_ADD(set->search_paths, "");
    }
    const size_t given_count = set->search_paths.count;
    for (size_t i = 0; i < set->variants.count; i++) {
        LIST_ADD(set->search_paths, set->variants.items[i]);
    }
    const larder_strings given = {set->search_paths.items, given_count};
    name_rules widest = *rules;
    widest.search_paths = (larder_strings){set->search_paths.items, set->search_paths.count};
    finder_open(&set->names, assets, &widest);
    set->resolutions = cleaned(&set->names.resolutions);
    for (size_t i = 0; i < assets->files.count; i++) {
        find_resolution(set, assets->files.items[i].path, &set->files[i]);
        find_variant(set, &set->files[i]);
        add_variant_names(set, i, given);
    }
    const size_t orders = count_orders(set);
    const size_t choices = set->variants.count ? set->variants.count : 1;
    for (size_t i = 0; i < choices * orders; i++) {
        add_device(set, set->variants.count ? i / orders : NO_VARIANT, i % orders, given);
    }
    return LARDER_OK;
}

static void drop_devices(device_set *set, size_t kept)
{
    while (set->all.count > kept) {
        const device *last = &set->all.items[--set->all.count];
        free(last->search_paths.items);
        free(last->ranks);
    }
}

void devices_keep_first(device_set *set)
{
    drop_devices(set, 1);
}

void devices_close(device_set *set)
{
    drop_devices(set, 0);
    free(set->all.items);
    finder_close(&set->names);
    free(set->search_paths.items);
    free(set->variants.items);
    free(set->resolutions.items);
    free(set->files);
    table_release(&set->variant_names);
    cli_arena_release(&set->strings);
}

/* ---- Lookups --------------------------------------------------------------------------------- */

bool device_ranks(const device *on, finder_match *one)
{
    one->search_path = on->ranks[one->search_path];
    return one->search_path != NO_RANK && one->resolution >= on->first_resolution;
}

/* `name` is what stands after the alias. */
static const char *engine_path_of(const device *on, const char *name, bool is_full_path,
                                  finder_match best)
{
    device_set *set = on->set;
    if (best.spelled == SPELLED_EXACTLY && larder_is_path(larder_name_of(name))) {
        return set->assets->files.items[best.file].path;
    }
    if (is_full_path) {
        return name;
    }
    const char *folder = on->search_paths.items[best.search_path];
    const char *resolution = set->resolutions.items[best.resolution];
    const size_t base = larder_base_start(larder_name_of(name));
    return keep_text(&set->strings, "%s%s%.*s%s%s%s", folder, *folder ? "/" : "", (int)base, name,
                     resolution, *resolution ? "/" : "", name + base);
}

/* The inventory ends at the root, so only the runtime knows what lies outside. */
static bool is_found_outside(const device_set *set, const char *name)
{
    larder_context *context = set->assets->input.context;
    larder_asset asset;
    return set->searches_outside && !larder_is_absolute(context, name) &&
           larder_resolve(context, name, &asset, NULL) == LARDER_OK &&
           asset.origin == LARDER_ORIGIN_OUTSIDE;
}

device_answer look_up(const device *on, const char *name, bool is_full_path)
{
    device_set *set = on->set;
    if (!is_full_path && is_found_outside(set, name)) {
        return (device_answer){ANSWER_ELSEWHERE, NO_FILE, NULL};
    }
    const match_list *matches = finder_matches(&set->names, name, is_full_path);
    finder_match best = {.file = NO_FILE};
    bool is_on_other_device = false;
    for (size_t i = 0; i < matches->count; i++) {
        finder_match one = matches->items[i];
        if (!device_ranks(on, &one)) {
            is_on_other_device |= one.spelled == SPELLED_EXACTLY;
        } else if (best.file == NO_FILE || match_precedes(&set->names, one, best)) {
            best = one;
        }
    }
    const char *sought = unaliased(&set->names, name, is_full_path);
    const bool is_exact = best.file != NO_FILE && best.spelled <= SPELLED_IN_OTHER_FORM;
    if (!is_exact && is_on_other_device &&
        table_find(&set->variant_names, keep_clean(&set->strings, "", sought))) {
        return (device_answer){ANSWER_GAP, NO_FILE, NULL};
    }
    if (best.file == NO_FILE) {
        return (device_answer){ANSWER_MISSING, NO_FILE, NULL};
    }
    const answer_kind in_other_case =
        match_is_found(&set->names, best) ? ANSWER_IGNORED_CASE : ANSWER_WRONG_CASE;
    return (device_answer){is_exact ? ANSWER_FOUND : in_other_case, best.file,
                           engine_path_of(on, sought, is_full_path, best)};
}
