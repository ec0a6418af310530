/* Filling an overlay's table. A mount adds its own names. Unmounting, and reordering or dropping
 * rules, leave the table as it is. It is made anew when it is full, when half of it is of layers
 * that have gone, and when a rule comes into force that it has not seen. */
#include "overlay.h"

#include "../../common/hash.h"
#include "../../common/reach.h"
#include "base.h"

/* Without a table, it only counts. */
typedef struct table_filler {
    const larder_strings *rules;
    larder_record_table *table;
    larder_record_space space;
    uint64_t weight;
} table_filler;

static void add_record(table_filler *filler, larder_name name, larder_name_record record)
{
    if (filler->table != NULL) {
        larder_table_add(filler->table, name, record);
    }
    larder_count_record(&filler->space, name);
}

static void set_record_path(const table_filler *filler, larder_name_record *record,
                            larder_name path)
{
    record->path = path.text;
    record->path_length = (uint16_t)path.length;
    record->key = filler->table != NULL ? larder_hash64(path.text, path.length) : 0;
}

static void add_file_records(table_filler *filler, const larder_index *index,
                             larder_name_record record)
{
    char room[LARDER_MAX_NAME];
    for (uint32_t number = 0; number < index->file_count; number++) {
        const larder_listed file = {index, larder_index_file_entry(index, number)};
        if (file.entry.head == NULL) {
            continue;
        }
        set_record_path(filler, &record, larder_listed_path(file));
        record.size = larder_get64(larder_entry_facts(file.entry) + FACTS_FILE_SIZE);
        record.origin = larder_entry_has(file.entry, LARDER_FILE_LOOSE) ? LARDER_ORIGIN_LOOSE
                                                                        : LARDER_ORIGIN_PACKED;
        larder_reach reach = larder_reach_of(filler->rules, larder_listed_path(file));
        while (larder_next_reach(&reach)) {
            record.search_path = (uint16_t)reach.search_path;
            record.resolution = (uint8_t)reach.resolution;
            add_record(filler, larder_reach_name(&reach, room), record);
        }
    }
}

/* `record` has the layer, and the kind for the index's files. */
static void add_index(table_filler *filler, const larder_index *index, larder_name_record record)
{
    if (index == NULL) {
        return;
    }
    filler->weight += larder_index_weight(index);
    add_file_records(filler, index, record);
    record.kind = LARDER_RECORD_ALIAS;
    larder_alias alias;
    for (uint32_t i = 0; i < index->map_sizes[LARDER_ALIASES]; i++) {
        if (larder_index_pair(index, LARDER_ALIASES, i, &alias) &&
            strlen(alias.name) <= LARDER_MAX_NAME) {
            add_record(filler, larder_name_of(alias.name), record);
        }
    }
}

static void add_layer(table_filler *filler, const larder_overlay_plan *plan,
                      const larder_mounted *layer)
{
    if (layer != NULL) {
        larder_name_record record = {
            .order = layer->order, .serial = layer->serial, .kind = LARDER_RECORD_FILE};
        if (layer != plan->stack->summary.largest) {
            add_index(filler, layer->catalog.index, record);
        }
        record.kind = LARDER_RECORD_CHANGE;
        add_index(filler, layer->catalog.changes, record);
    }
}

static void find_target_in_base(const larder_mounted *base, larder_name_record *record)
{
    const larder_name target = {record->path, record->path_length};
    const larder_index_entry found = larder_index_probe(base->catalog.index, target, record->key);
    if (found.head != NULL) {
        record->entry = (uint32_t)(found.head - base->catalog.index->entries);
        record->shape = larder_get16(found.head + ENTRY_SHAPE);
        record->size = larder_get64(larder_entry_facts(found) + FACTS_FILE_SIZE);
    }
}

static void add_dictionary(table_filler *filler, const larder_overlay_plan *plan,
                           const larder_index *dictionary)
{
    if (dictionary == NULL) {
        return;
    }
    filler->weight += larder_index_weight(dictionary);
    const larder_mounted *const base = plan->stack->summary.largest;
    const uint32_t serial = filler->table != NULL ? ++filler->table->dictionaries : 0;
    larder_alias alias;
    for (uint32_t i = 0; larder_index_pair(dictionary, LARDER_ALIASES, i, &alias); i++) {
        larder_name_record record = {
            .serial = serial, .shape = SHAPE_NONE, .kind = LARDER_RECORD_SET_ALIAS};
        set_record_path(filler, &record, larder_name_of(alias.target));
        if (filler->table != NULL && base != NULL) {
            find_target_in_base(base, &record);
        }
        add_record(filler, larder_name_of(alias.name), record);
    }
}

static void add_what_is_new(table_filler *filler, const larder_overlay_plan *plan)
{
    add_layer(filler, plan, plan->former_base);
    add_layer(filler, plan, plan->new_layer);
    add_dictionary(filler, plan, plan->new_dictionary);
}

static void add_everything(table_filler *filler, const larder_overlay_plan *plan)
{
    for (size_t i = plan->stack->count; i-- > 0;) {
        add_layer(filler, plan, plan->stack->layers[i]);
    }
    add_dictionary(filler, plan, plan->dictionary);
}

static uint64_t weight_of_plan(const larder_overlay_plan *plan)
{
    const larder_stack_summary *const summary = &plan->stack->summary;
    return summary->weight + larder_index_weight(plan->dictionary) -
           (summary->largest != NULL ? larder_index_weight(summary->largest->catalog.index) : 0);
}

/* Puts the rules in force that `known` lacks into `items`, but for search paths outside the root.
 */
static size_t find_unknown_rules(const larder_overlay_plan *plan, larder_rule_kind kind,
                                 larder_strings known, const char **items)
{
    size_t count = 0;
    for (size_t i = 0; i < plan->rules[kind].count; i++) {
        const char *const rule = plan->rules[kind].items[i];
        if (larder_rules_find(known, rule) == known.count &&
            (kind == LARDER_RESOLUTIONS ||
             !larder_roots_absolute(plan->roots, larder_name_of(rule)))) {
            items[count++] = rule;
        }
    }
    return count;
}

static bool knows_rules(const larder_record_table *table, const larder_overlay_plan *plan)
{
    const char *items[LARDER_MOST_RULES];
    for (larder_rule_kind kind = LARDER_SEARCH_PATHS; kind < LARDER_RULE_KINDS; kind++) {
        if (find_unknown_rules(plan, kind, table->rules[kind], items) > 0) {
            return false;
        }
    }
    return true;
}

static bool extend_table(larder_record_table *table, const larder_overlay_plan *plan,
                         uint64_t live_weight)
{
    table_filler needs = {.rules = table->rules};
    add_what_is_new(&needs, plan);
    if (!larder_table_has_room(table, needs.space) ||
        table->weight + needs.weight > 2 * live_weight) {
        return false;
    }
    add_what_is_new(&(table_filler){.rules = table->rules, .table = table}, plan);
    table->weight += needs.weight;
    return true;
}

/* Those in force, and while there are few, the last table's too: a game that goes back and forth
 * between two sets of rules then stops making tables. */
static bool choose_table_rules(const larder_overlay_plan *plan, const larder_record_table *last,
                               larder_rule_kind kind, const larder_allocator *allocator,
                               larder_strings *chosen)
{
    enum { MOST_KEPT = 32 };
    const char *items[LARDER_MOST_RULES];
    larder_strings kept = {items, 0};
    if (last != NULL && last->rules[kind].count + plan->rules[kind].count <= MOST_KEPT) {
        kept.count = last->rules[kind].count;
        memcpy(items, last->rules[kind].items, kept.count * sizeof *items);
    }
    kept.count += find_unknown_rules(plan, kind, kept, items + kept.count);
    const larder_roots no_roots = {{"", 0}, {"", 0}};
    return larder_rules_clean(kind, kept, &no_roots, allocator, NULL, chosen, NULL) == LARDER_OK;
}

static larder_record_table *make_table(const larder_overlay_plan *plan,
                                       const larder_record_table *last,
                                       const larder_allocator *allocator)
{
    larder_strings rules[LARDER_RULE_KINDS] = {{0}};
    table_filler needs = {.rules = rules};
    larder_record_table *table = NULL;
    if (choose_table_rules(plan, last, LARDER_SEARCH_PATHS, allocator,
                           &rules[LARDER_SEARCH_PATHS]) &&
        choose_table_rules(plan, last, LARDER_RESOLUTIONS, allocator, &rules[LARDER_RESOLUTIONS])) {
        add_everything(&needs, plan);
        table = larder_table_new(needs.space, rules, allocator);
    }
    if (table == NULL) {
        larder_rules_release(allocator, rules[LARDER_SEARCH_PATHS]);
        larder_rules_release(allocator, rules[LARDER_RESOLUTIONS]);
        return NULL;
    }
    add_everything(&(table_filler){.rules = rules, .table = table}, plan);
    table->weight = needs.weight;
    return table;
}

bool larder_overlay_build(larder_overlay *overlay, const larder_overlay *last,
                          const larder_overlay_plan *plan, const larder_allocator *allocator)
{
    const uint64_t weight = weight_of_plan(plan);
    if (weight == 0) {
        return true;
    }
    larder_record_table *const old = last != NULL ? last->table : NULL;
    if (old == NULL || !knows_rules(old, plan)) {
        overlay->table = make_table(plan, old, allocator);
    } else {
        overlay->table = extend_table(old, plan, weight) ? old : make_table(plan, NULL, allocator);
    }
    if (overlay->table == NULL) {
        return false;
    }
    overlay->dictionary = overlay->table == old && plan->new_dictionary == NULL
                              ? last->dictionary
                              : overlay->table->dictionaries;
    const larder_strings paths = overlay->table->rules[LARDER_SEARCH_PATHS];
    for (size_t i = 0; i < paths.count; i++) {
        const size_t place = larder_rules_find(plan->rules[LARDER_SEARCH_PATHS], paths.items[i]);
        overlay->search_path_ranks[i] = (uint16_t)larder_rank_at(plan->rules, place, 0);
    }
    const larder_strings resolutions = overlay->table->rules[LARDER_RESOLUTIONS];
    for (size_t i = 0; i < resolutions.count; i++) {
        const size_t place =
            larder_rules_find(plan->rules[LARDER_RESOLUTIONS], resolutions.items[i]);
        overlay->resolution_ranks[i] = (uint16_t)larder_rank_at(plan->rules, 0, place);
    }
    return true;
}
