/* Publishing a state, retiring the last, and freeing what no pin can reach. */
#include "context.h"

larder_settings larder_begin_change(larder_context *context)
{
    larder_os_lock(&context->lock);
    return larder_current(context)->settings;
}

larder_status larder_publish(larder_context *context, const larder_settings *settings,
                             larder_layer_edit edit, larder_error *error)
{
    larder_state *const last = larder_pointer_load(&context->state);
    larder_state *next;
    const larder_status status =
        larder_state_build(last, settings, edit, &context->disk, &context->allocator, &next, error);
    if (status != LARDER_OK) {
        return status;
    }
    if (last != NULL && edit.add == NULL && edit.remove == NULL &&
        larder_settings_equal(&last->settings, &next->settings)) {
        larder_state_leave(next, last);
        larder_state_free(next, &context->allocator);
        return LARDER_OK;
    }
    (void)larder_pointer_swap(&context->state, next);
    (void)larder_counter_add(&context->generation, 1);
    if (last != NULL) {
        larder_state_leave(last, next);
        last->leftovers.layer = edit.remove;
        if (last->settings.dictionary != next->settings.dictionary) {
            last->leftovers.dictionary = last->settings.dictionary;
        }
        last->next_retired = context->retired;
        context->retired = last;
    }
    return LARDER_OK;
}

larder_status larder_end_change(larder_context *context, const larder_settings *settings,
                                larder_error *error)
{
    const larder_status status = larder_publish(context, settings, (larder_layer_edit){0}, error);
    larder_os_unlock(&context->lock);
    return status;
}

void larder_refresh(larder_context *context)
{
    larder_case_cache_clear(&context->disk.cases); /* some disks keep no times for directories */
    (void)larder_counter_add(&context->generation, 1);
}

uint64_t larder_generation(const larder_context *context)
{
    return larder_counter_load(&context->generation);
}

/* A pin changes no answer, so a call that only reads may take one. */
larder_ticket larder_pin(const larder_context *context)
{
    return larder_pins_enter((larder_pins *)&context->pins);
}

void larder_unpin(const larder_context *context, larder_ticket ticket)
{
    larder_pins_leave((larder_pins *)&context->pins, ticket);
}

/* Moves what was retired into the garbage that waits, which must be empty. */
static void gather_garbage(larder_context *context)
{
    const uint64_t generation = larder_generation(context);
    context->waiting.states = context->retired;
    context->retired = NULL;
    if (context->reclaimed_generation != generation) {
        context->reclaimed_generation = generation;
        context->waiting.answers = larder_memo_clear(&context->answers);
    }
}

void larder_garbage_free(larder_context *context, larder_garbage garbage)
{
    while (garbage.states != NULL) {
        larder_state *const state = garbage.states;
        garbage.states = state->next_retired;
        larder_state_free(state, &context->allocator);
    }
    larder_memo_entries_free(garbage.answers, &context->allocator);
}

static bool is_garbage(larder_garbage garbage)
{
    return garbage.states != NULL || garbage.answers.table != NULL;
}

/* Garbage is free to go when two epochs have begun since it was gathered: the first keeps new pins
 * from it, and the second waits for the old ones. */
static larder_garbage take_unreachable(larder_context *context)
{
    if (!is_garbage(context->waiting)) {
        gather_garbage(context);
        context->epochs_to_wait = is_garbage(context->waiting) ? 2 : 0;
    }
    while (context->epochs_to_wait > 0 && larder_pins_advance(&context->pins)) {
        context->epochs_to_wait--;
    }
    const larder_garbage none = {0};
    const larder_garbage unreachable = context->epochs_to_wait == 0 ? context->waiting : none;
    context->waiting = context->epochs_to_wait == 0 ? none : context->waiting;
    return unreachable;
}

void larder_reclaim(larder_context *context)
{
    /* Once for what was waiting, and once for what has been retired since. */
    for (int round = 0; round < 2; round++) {
        larder_os_lock(&context->lock);
        const larder_garbage garbage = take_unreachable(context);
        larder_os_unlock(&context->lock);
        larder_garbage_free(context, garbage); /* it closes files, and calls the game's readers */
    }
}
