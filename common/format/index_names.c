/* Works out every name that an index must answer to. */
#include "index_names.h"
#include "joined.h"

#include "../compiler.h"
#include "../error.h"
#include "../hash.h"
#include "../reach.h"
#include "index_layout.h"

#include <stdlib.h>

#define NO_NAME UINT32_MAX

void larder_index_name_spell(const larder_index_name *name, char *text)
{
    memcpy(text, name->text, name->gap_start);
    memcpy(text + name->gap_start, name->text + name->gap_start + name->gap_length,
           (size_t)name->length - name->gap_start);
}

static larder_index_name *name_at(const larder_index_names *names, size_t number)
{
    return (larder_index_name *)names->names.data + number;
}

static size_t name_count(const larder_index_names *names)
{
    return names->names.size / sizeof(larder_index_name);
}

/* Keeps the table at most half full with `count` names in it. */
static bool reserve_slots(larder_index_names *names, size_t count)
{
    if (count < names->slot_count / 2) {
        return true;
    }
    uint64_t slot_count = 16;
    while (slot_count / 2 <= count) {
        slot_count *= 2;
    }
    larder_release(names->allocator, names->slots);
    names->slots = larder_allocate_zeroed(names->allocator, slot_count * sizeof *names->slots);
    names->slot_count = names->slots != NULL ? (size_t)slot_count : 0;
    if (names->slots == NULL) {
        return false;
    }
    for (size_t number = 0; number < name_count(names); number++) {
        size_t slot = (size_t)name_at(names, number)->hash;
        while (names->slots[slot & (names->slot_count - 1)] != 0) {
            slot++;
        }
        names->slots[slot & (names->slot_count - 1)] = (uint32_t)number + 1;
    }
    return true;
}

static bool is_spelled(const larder_index_name *name, const char *text)
{
    char spelling[LARDER_MAX_NAME];
    larder_index_name_spell(name, spelling);
    return memcmp(spelling, text, name->length) == 0;
}

/* The slot of an equal name, or else the empty one where it belongs. It sets the name's hash. */
static uint32_t *slot_of_name(const larder_index_names *names, larder_index_name *name)
{
    char text[LARDER_MAX_NAME];
    larder_index_name_spell(name, text);
    name->hash = larder_hash64(text, name->length);
    for (size_t probe = (size_t)name->hash;; probe++) {
        uint32_t *const slot = &names->slots[probe & (names->slot_count - 1)];
        const larder_index_name *const known = *slot != 0 ? name_at(names, *slot - 1) : NULL;
        if (known == NULL || (known->hash == name->hash && known->length == name->length &&
                              is_spelled(known, text))) {
            return slot;
        }
    }
}

/* The number of an equal name, added if it is new. NO_NAME if memory ran out. */
static uint32_t intern(larder_index_names *names, larder_index_name name)
{
    const size_t count = name_count(names);
    if (count == NO_NAME || !reserve_slots(names, count)) {
        return NO_NAME;
    }
    uint32_t *const slot = slot_of_name(names, &name);
    if (*slot == 0) {
        larder_buffer_append(&names->names, &name, sizeof name);
        *slot = names->names.failed ? 0 : (uint32_t)count + 1;
    }
    return *slot != 0 ? *slot - 1 : NO_NAME;
}

static uint32_t intern_whole(larder_index_names *names, larder_name text, unsigned flags)
{
    const uint32_t number =
        intern(names, (larder_index_name){.text = text.text, .length = (uint16_t)text.length});
    if (number != NO_NAME) {
        name_at(names, number)->flags |= (uint8_t)flags;
    }
    return number;
}

/* The shape of a name once it has a variant under this rule too. */
static uint16_t extend_shape(larder_index_names *names, const larder_index_name *name,
                             uint16_t rule)
{
    larder_index_shape *const shapes = names->shapes.data;
    const size_t count = names->shapes.size / sizeof *shapes;
    if (name->shape == SHAPE_NONE && name->variant_count > 0) {
        return SHAPE_NONE;
    }
    const uint16_t first = shapes[name->shape].first_longer;
    uint16_t known = first;
    while (known != 0 && shapes[known].rule != rule) {
        known = shapes[known].next_alike;
    }
    if (known != 0 || count == MOST_SHAPES) {
        return known;
    }
    const larder_index_shape shape = {name->shape, rule, 0, first};
    shapes[name->shape].first_longer = (uint16_t)count;
    larder_buffer_append(&names->shapes, &shape, sizeof shape);
    return (uint16_t)count;
}

static bool add_variant(larder_index_names *names, uint32_t number, size_t file, size_t rule)
{
    if (number == NO_NAME) {
        return false;
    }
    larder_index_name *const name = name_at(names, number);
    const larder_index_variant variant = {name->last_variant, (uint32_t)file, (uint16_t)rule};
    const bool loose = (names->plan->files[file].flags & LARDER_FILE_LOOSE) != 0;
    name->shape = loose ? SHAPE_NONE : extend_shape(names, name, variant.rule);
    name->flags |= ENTRY_HAS_VARIANTS;
    name->variant_count++;
    name->last_variant = (uint32_t)(names->variants.size / sizeof variant);
    larder_buffer_append(&names->variants, &variant, sizeof variant);
    return !names->variants.failed && !names->shapes.failed;
}

/* A path that reaches other files too lists its own among them. */
static bool add_own_variants(larder_index_names *names)
{
    const larder_strings resolutions = names->rules[LARDER_RESOLUTIONS];
    const size_t rule =
        larder_rules_find(names->rules[LARDER_SEARCH_PATHS], "") * resolutions.count +
        larder_rules_find(resolutions, "");
    for (size_t file = 0; file < names->plan->file_count; file++) {
        const uint32_t name = names->file_names[file];
        if (name_at(names, name)->variant_count > 0 && !add_variant(names, name, file, rule)) {
            return false;
        }
    }
    return true;
}

static bool add_variants(larder_index_names *names, larder_name path, size_t file)
{
    uint32_t shortest = names->file_names[file];
    for (larder_reach reach = larder_reach_of(names->rules, path); larder_next_reach(&reach);) {
        if (reach.front + reach.gap == 0) {
            continue;
        }
        const larder_index_name name = {.text = path.text + reach.front,
                                        .length = (uint16_t)(path.length - reach.front - reach.gap),
                                        .gap_start =
                                            (uint16_t)(reach.base_start - reach.front - reach.gap),
                                        .gap_length = (uint16_t)reach.gap};
        const uint32_t number = intern(names, name);
        const size_t rule =
            reach.search_path * names->rules[LARDER_RESOLUTIONS].count + reach.resolution;
        if (!add_variant(names, number, file, rule)) {
            return false;
        }
        shortest = name.length < name_at(names, shortest)->length ? number : shortest;
    }
    name_at(names, shortest)->is_shortest = true;
    return true;
}

/* The table of a large pack fits no cache. */
static void prefetch_slot(const larder_index_names *names, size_t file)
{
    if (file < names->plan->file_count) {
        const larder_file *const coming = &names->plan->files[file];
        const uint64_t hash = larder_hash64(coming->path, coming->path_length);
        LARDER_PREFETCH(&names->slots[hash & (names->slot_count - 1)]);
    }
}

static larder_status add_files(larder_index_names *names, const char *label, larder_error *error)
{
    const larder_index_plan *const plan = names->plan;
    names->file_names =
        larder_allocate(names->allocator, (uint64_t)plan->file_count * sizeof *names->file_names);
    larder_buffer_append(&names->shapes, &(larder_index_shape){0}, sizeof(larder_index_shape));
    if (names->file_names == NULL || names->shapes.failed ||
        !larder_buffer_reserve(&names->names, plan->file_count * sizeof(larder_index_name)) ||
        !reserve_slots(names, plan->file_count)) {
        return LARDER_OUT_OF_MEMORY(error, label);
    }
    larder_name previous = {"", 0};
    for (size_t i = 0; i < plan->file_count; i++) {
        const larder_file *const file = &plan->files[i];
        const larder_name path = {file->path, file->path_length};
        if (!larder_is_path(path) || larder_name_compare(previous, path) >= 0) {
            return LARDER_FAIL(error, LARDER_INVALID_ARGUMENT, file->path,
                               "not a clean path, or out of order");
        }
        previous = path;
        prefetch_slot(names, i + 8);
        names->file_names[i] =
            intern_whole(names, path, ENTRY_IS_FILE | (file->flags & ENTRY_FILE_FLAGS));
        /* Names reach a patch through the rules in force, not its own. */
        if (names->file_names[i] == NO_NAME || (!plan->is_patch && !add_variants(names, path, i))) {
            return LARDER_OUT_OF_MEMORY(error, label);
        }
        name_at(names, names->file_names[i])->file = (uint32_t)i;
    }
    return add_own_variants(names) ? LARDER_OK : LARDER_OUT_OF_MEMORY(error, label);
}

/* By name, and then as given. */
static int compare_pairs(const void *left, const void *right)
{
    const larder_alias *const a = ((const larder_index_pair_name *)left)->pair;
    const larder_alias *const b = ((const larder_index_pair_name *)right)->pair;
    const int order = strcmp(a->name, b->name);
    return order != 0 ? order : (a > b) - (a < b);
}

static larder_status sort_pairs(larder_index_names *names, larder_map map, const char *label,
                                larder_error *error)
{
    const size_t count = names->plan->map_sizes[map];
    for (size_t i = 0; i < count; i++) {
        const larder_index_pair_name item = {.pair = &names->plan->maps[map][i]};
        if (strlen(item.pair->name) > LARDER_MAX_NAME ||
            (item.pair->target != NULL && strlen(item.pair->target) > LARDER_MAX_NAME)) {
            return LARDER_FAIL(error, LARDER_OVER_LIMIT, item.pair->name,
                               "an alias and its target are limited to %d bytes", LARDER_MAX_NAME);
        }
        larder_buffer_append(&names->maps[map], &item, sizeof item);
    }
    if (names->maps[map].failed) {
        return LARDER_OUT_OF_MEMORY(error, label);
    }
    if (count > 0) {
        qsort(names->maps[map].data, count, sizeof(larder_index_pair_name), compare_pairs);
    }
    return LARDER_OK;
}

static larder_status add_map(larder_index_names *names, larder_map map, const char *label,
                             larder_error *error)
{
    const larder_status status = sort_pairs(names, map, label, error);
    if (status != LARDER_OK) {
        return status;
    }
    larder_index_pair_name *const items = names->maps[map].data;
    const size_t count = names->plan->map_sizes[map];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const larder_alias *const pair = items[i].pair;
        const bool overruled = i + 1 < count && strcmp(pair->name, items[i + 1].pair->name) == 0;
        if (overruled || (pair->target == NULL && !names->plan->is_patch)) {
            continue;
        }
        const uint32_t name = intern_whole(names, larder_name_of(pair->name), larder_map_flag(map));
        if (name == NO_NAME) {
            return LARDER_OUT_OF_MEMORY(error, label);
        }
        name_at(names, name)->is_shortest = true;
        items[kept++] = (larder_index_pair_name){.pair = pair, .name = name};
    }
    names->maps[map].size = kept * sizeof *items;
    return LARDER_OK;
}

static void add_shortcuts(larder_index_names *names)
{
    size_t count;
    larder_index_pair_name *const items = larder_index_names_pairs(names, LARDER_ALIASES, &count);
    for (size_t i = 0; i < count && !names->plan->is_patch && names->plan->file_count > 0; i++) {
        const char *const text = items[i].pair->target;
        larder_index_name target = {.text = text, .length = (uint16_t)strlen(text)};
        larder_index_name *const alias = name_at(names, items[i].name);
        const uint32_t slot = *slot_of_name(names, &target);
        if (slot != 0 && alias->flags == larder_map_flag(LARDER_ALIASES)) {
            alias->flags |= ENTRY_HAS_SHORTCUT;
            items[i].shortcut = slot - 1;
        }
    }
}

larder_status larder_index_names_gather(larder_index_names *names, const larder_index_plan *plan,
                                        const larder_allocator *allocator, const char *label,
                                        larder_error *error)
{
    const larder_buffer empty = {.allocator = allocator};
    *names = (larder_index_names){.plan = plan,
                                  .allocator = allocator,
                                  .names = empty,
                                  .variants = empty,
                                  .shapes = empty,
                                  .maps = {empty, empty}};
    const larder_roots no_roots = {{"", 0}, {"", 0}};
    larder_status status =
        larder_rules_clean(LARDER_SEARCH_PATHS, plan->search_paths, &no_roots, allocator, label,
                           &names->rules[LARDER_SEARCH_PATHS], error);
    if (status == LARDER_OK) {
        status = larder_rules_clean(LARDER_RESOLUTIONS, plan->resolutions, &no_roots, allocator,
                                    label, &names->rules[LARDER_RESOLUTIONS], error);
    }
    if (status == LARDER_OK) {
        status = add_files(names, label, error);
    }
    if (status == LARDER_OK) {
        status = add_map(names, LARDER_ALIASES, label, error);
    }
    if (status == LARDER_OK) {
        status = add_map(names, LARDER_SPELLINGS, label, error);
    }
    if (status == LARDER_OK) {
        add_shortcuts(names);
    }
    larder_release(allocator, names->slots);
    names->slots = NULL;
    return status;
}

void larder_index_names_release(larder_index_names *names)
{
    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        larder_rules_release(names->allocator, names->rules[kind]);
    }
    for (size_t map = 0; map < LARDER_COUNT(names->maps); map++) {
        larder_buffer_release(&names->maps[map]);
    }
    larder_buffer_release(&names->names);
    larder_buffer_release(&names->variants);
    larder_buffer_release(&names->shapes);
    larder_release(names->allocator, names->file_names);
}

/* ---- The id, by which a patch names its base ------------------------------------------------- */

static void hash_id_part(void *hasher, const void *bytes, size_t size)
{
    larder_hasher_add(hasher, bytes, size);
}

larder_hash larder_index_names_id(const larder_index_names *names)
{
    larder_hasher hasher;
    larder_hasher_begin(&hasher);
    const larder_byte_sink sink = {hash_id_part, &hasher};
    larder_sink_number(&sink, names->plan->file_count);
    for (size_t i = 0; i < names->plan->file_count; i++) {
        larder_sink_file(&sink, &names->plan->files[i]);
    }
    for (size_t kind = 0; kind < LARDER_RULE_KINDS; kind++) {
        larder_sink_rules(&sink, names->rules[kind]);
    }
    larder_sink_number(&sink, names->plan->ignore_case);
    size_t count;
    const larder_index_pair_name *const aliases =
        larder_index_names_pairs(names, LARDER_ALIASES, &count);
    for (size_t i = 0; i < count; i++) {
        larder_sink_text(&sink, aliases[i].pair->name);
        larder_sink_text(&sink, aliases[i].pair->target);
    }
    return larder_hasher_end(&hasher);
}
