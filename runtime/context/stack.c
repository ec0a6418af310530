/* Editing a stack of layers without disturbing those who read it. */
#include "stack.h"

#include "../../common/hash.h"

/* `change` is 1, or -1 to take the catalog out again. */
static void count_aliases(larder_stack_summary *summary, const larder_catalog *catalog, int change)
{
    summary->with_aliases += larder_catalog_pair_count(catalog, LARDER_ALIASES) > 0 ? change : 0;
    summary->with_dotted_alias +=
        larder_catalog_has_alias_under(catalog, (larder_name){"./", 2}) ? change : 0;
}

void larder_summary_add_aliases(larder_stack_summary *summary, const larder_catalog *catalog)
{
    count_aliases(summary, catalog, 1);
}

static void count_catalog(larder_stack_summary *summary, const larder_catalog *catalog, int change)
{
    const uint64_t weight =
        larder_index_weight(catalog->index) + larder_index_weight(catalog->changes);
    summary->weight = change > 0 ? summary->weight + weight : summary->weight - weight;
    summary->with_spellings +=
        larder_catalog_pair_count(catalog, LARDER_SPELLINGS) > 0 ? change : 0;
    count_aliases(summary, catalog, change);
}

static void count_layer(larder_stack_summary *summary, const larder_mounted *layer)
{
    const larder_catalog *const catalog = &layer->catalog;
    if (layer->rules != NULL && (summary->earliest == NULL || layer->id < summary->earliest->id)) {
        summary->earliest = layer;
    }
    if (layer->rules != NULL &&
        (summary->largest == NULL ||
         catalog->index->file_count > summary->largest->catalog.index->file_count)) {
        summary->largest = layer;
    }
    if (larder_layer_is_live(layer) &&
        (summary->first_live == NULL || layer->order > summary->first_live->order)) {
        summary->first_live = layer;
    }
    count_catalog(summary, catalog, 1);
}

/* Of equals, the largest stays what it was. */
static void count_again(larder_stack *stack)
{
    const larder_mounted *const last = stack->summary.largest;
    const larder_mounted *const same =
        last != NULL ? larder_stack_at_order(stack, last->order) : NULL;
    stack->summary =
        (larder_stack_summary){.largest = same != NULL && same->rules != NULL ? same : NULL};
    for (size_t i = 0; i < stack->count; i++) {
        count_layer(&stack->summary, stack->layers[i]);
    }
}

/* The position of the front-most layer that is not in front of this order, or else the count. */
static size_t position_of(const larder_stack *stack, int32_t order)
{
    size_t first = 0;
    for (size_t end = stack->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (stack->layers[middle]->order > order) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

/* The stack has been edited at `position`. */
static void count_edit(larder_stack *stack, larder_layer_edit edit, size_t position)
{
    larder_stack_summary *const summary = &stack->summary;
    if (edit.remove != NULL) {
        if (edit.remove == summary->earliest || edit.remove == summary->largest) {
            count_again(stack);
            return;
        }
        count_catalog(summary, &edit.remove->catalog, -1);
        if (edit.remove == summary->first_live) {
            while (position < stack->count && !larder_layer_is_live(stack->layers[position])) {
                position++;
            }
            summary->first_live = position < stack->count ? stack->layers[position] : NULL;
        }
    }
    if (edit.add != NULL) {
        count_layer(summary, edit.add);
    }
}

/* Into the middle of new room, with the edit made at `position`. */
static bool copy_stack(larder_stack *stack, larder_layer_edit edit, size_t position, size_t spare,
                       const larder_allocator *allocator)
{
    const larder_stack old = *stack;
    const size_t width = sizeof(larder_mounted *);
    stack->count = old.count + (edit.add != NULL) - (edit.remove != NULL);
    stack->capacity = stack->count + 2 * spare;
    stack->room = larder_allocate(allocator, (uint64_t)stack->capacity * width);
    if (stack->room == NULL) {
        return false;
    }
    stack->layers = stack->room + spare;
    if (old.count > 0) {
        const size_t behind = old.count - position - (edit.remove != NULL);
        memcpy((void *)stack->layers, (void *)old.layers, position * width);
        memcpy((void *)(stack->layers + stack->count - behind),
               (void *)(old.layers + old.count - behind), behind * width);
    }
    if (edit.add != NULL) {
        stack->layers[position] = edit.add;
    }
    return true;
}

/* Into spare room, which no earlier stack sees. */
static bool add_at_an_end(larder_stack *stack, larder_mounted *layer, size_t position)
{
    if (stack->room != NULL && position == 0 && stack->layers > stack->room) {
        stack->layers--;
    } else if (stack->room == NULL || position < stack->count ||
               stack->layers + stack->count == stack->room + stack->capacity) {
        return false;
    }
    stack->layers[position] = layer;
    stack->count++;
    return true;
}

bool larder_stack_edit(larder_stack *stack, larder_layer_edit edit,
                       const larder_allocator *allocator)
{
    const larder_mounted *const layer = edit.remove != NULL ? edit.remove : edit.add;
    if (layer == NULL) {
        return true;
    }
    const size_t position = position_of(stack, layer->order);
    const bool grows_at_an_end = edit.remove == NULL && (position == 0 || position == stack->count);
    if (!(grows_at_an_end && add_at_an_end(stack, edit.add, position)) &&
        !copy_stack(stack, edit, position, grows_at_an_end ? stack->count + 1 : 1, allocator)) {
        return false;
    }
    count_edit(stack, edit, position);
    return true;
}

larder_mounted *larder_stack_at_order(const larder_stack *stack, int32_t order)
{
    if (stack->count == 0) {
        return NULL;
    }
    larder_mounted *const *first = stack->layers;
    for (size_t count = stack->count; count > 1; count -= count / 2) {
        first += first[count / 2]->order >= order ? count / 2 : 0;
    }
    return (*first)->order == order ? *first : NULL;
}

larder_mounted *larder_stack_find(const larder_stack *stack, larder_layer id)
{
    larder_mounted *layer = NULL;
    for (larder_tier tier = LARDER_TIER_BEHIND;
         layer == NULL && id < LARDER_MOST_MOUNTS && tier <= LARDER_TIER_MODS; tier++) {
        layer = larder_stack_at_order(stack, larder_order_of(tier, id));
    }
    return layer;
}

larder_mounted *larder_stack_first_listing(const larder_stack *stack, larder_name path)
{
    const uint64_t hash = larder_hash64(path.text, path.length);
    for (size_t i = 0; i < stack->count; i++) {
        if (!larder_layer_is_live(stack->layers[i]) &&
            larder_catalog_file(&stack->layers[i]->catalog, path, hash).entry.head != NULL) {
            return stack->layers[i];
        }
    }
    return NULL;
}
