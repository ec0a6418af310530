/* Editing a stack of layers without disturbing those who read it. */
#include "stack.h"

#include "../../common/hash.h"

void larder_census_add_aliases(larder_census *census, const larder_catalog *catalog)
{
    census->has_aliases |= larder_catalog_pair_count(catalog, LARDER_ALIASES) > 0;
    census->has_dotted_alias |= larder_catalog_has_alias_under(catalog, (larder_name){"./", 2});
}

static void count_layer(larder_census *census, const larder_mounted *layer)
{
    const larder_catalog *const catalog = &layer->catalog;
    if (layer->rules != NULL && (census->earliest == NULL || layer->id < census->earliest->id)) {
        census->earliest = layer;
    }
    if (layer->rules != NULL &&
        (census->largest == NULL ||
         catalog->index->file_count > census->largest->catalog.index->file_count)) {
        census->largest = layer;
    }
    if (larder_layer_is_live(layer) &&
        (census->first_live == NULL || layer->order > census->first_live->order)) {
        census->first_live = layer;
    }
    census->weight += larder_index_weight(catalog->index) + larder_index_weight(catalog->changes);
    census->has_spellings |= larder_catalog_pair_count(catalog, LARDER_SPELLINGS) > 0;
    larder_census_add_aliases(census, catalog);
}

/* Of equals, the largest stays what it was. */
static void count_again(larder_stack *stack)
{
    const larder_mounted *const last = stack->census.largest;
    const larder_mounted *const same =
        last != NULL ? larder_stack_at_order(stack, last->order) : NULL;
    stack->census = (larder_census){.largest = same != NULL && same->rules != NULL ? same : NULL};
    for (size_t i = 0; i < stack->count; i++) {
        count_layer(&stack->census, stack->layers[i]);
    }
}

/* Into the middle of new room. */
static bool copy_stack(larder_stack *stack, larder_layer_edit edit, size_t spare,
                       const larder_allocator *allocator)
{
    const larder_stack old = *stack;
    stack->capacity = old.count + 2 * spare;
    stack->room = larder_allocate(allocator, (uint64_t)stack->capacity * sizeof(larder_mounted *));
    if (stack->room == NULL) {
        return false;
    }
    stack->layers = stack->room + spare;
    stack->count = 0;
    for (size_t i = 0; i < old.count; i++) {
        if (edit.remove == NULL && edit.add != NULL && old.layers[i]->order < edit.add->order) {
            stack->layers[stack->count++] = edit.add;
            edit.add = NULL;
        }
        larder_mounted *const layer = old.layers[i] == edit.remove ? edit.add : old.layers[i];
        if (layer != NULL) {
            stack->layers[stack->count++] = layer;
        }
    }
    return true;
}

/* As a pack does that is mounted after the player's mods. */
static bool goes_between(const larder_stack *stack, const larder_mounted *layer)
{
    return layer != NULL && stack->count > 0 && layer->order < stack->layers[0]->order &&
           layer->order > stack->layers[stack->count - 1]->order;
}

bool larder_stack_edit(larder_stack *stack, larder_layer_edit edit,
                       const larder_allocator *allocator)
{
    if (edit.remove != NULL || goes_between(stack, edit.add)) {
        if (!copy_stack(stack, edit, 1, allocator)) {
            return false;
        }
        count_again(stack);
        return true;
    }
    if (edit.add == NULL) {
        return true;
    }
    const bool in_front = stack->count == 0 || edit.add->order > stack->layers[0]->order;
    const bool is_full = stack->room == NULL ||
                         (in_front ? stack->layers == stack->room
                                   : stack->layers + stack->count == stack->room + stack->capacity);
    if (is_full && !copy_stack(stack, (larder_layer_edit){0}, stack->count + 1, allocator)) {
        return false;
    }
    stack->layers -= in_front;
    stack->layers[in_front ? 0 : stack->count] = edit.add;
    stack->count++;
    count_layer(&stack->census, edit.add);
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
    for (size_t i = 0; i < stack->count; i++) {
        if (stack->layers[i]->id == id) {
            return stack->layers[i];
        }
    }
    return NULL;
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
