/* Guessing which files a name that missed may have meant. */
#include "near.h"

#include "../context/context.h"
#include "../storage/listing.h"

enum { MOST_GUESSES = 5, SHORT_STEM = 4 };

static bool same_letter(larder_name a, size_t i, larder_name b, size_t j)
{
    return i < a.length && j < b.length && larder_fold(a.text[i]) == larder_fold(b.text[j]);
}

/* Whether so many slips (a letter changed, added or dropped, or two swapped) turn a into b. */
static bool within_slips(larder_name a, larder_name b, size_t slips)
{
    while (same_letter(a, 0, b, 0)) {
        a = larder_name_from(a, 1);
        b = larder_name_from(b, 1);
    }
    if (a.length == 0 || b.length == 0 || slips == 0) {
        return a.length + b.length <= slips;
    }
    const larder_name a_rest = larder_name_from(a, 1);
    const larder_name b_rest = larder_name_from(b, 1);
    return within_slips(a_rest, b_rest, slips - 1) || within_slips(a_rest, b, slips - 1) ||
           within_slips(a, b_rest, slips - 1) ||
           (same_letter(a, 0, b, 1) && same_letter(a, 1, b, 0) &&
            within_slips(larder_name_from(a, 2), larder_name_from(b, 2), slips - 1));
}

static larder_name base_of(const char *path)
{
    const larder_name whole = larder_name_of(path);
    return larder_name_from(whole, larder_base_start(whole));
}

static larder_name stem_of(larder_name base)
{
    return (larder_name){base.text, (size_t)(larder_extension(base.text) - base.text)};
}

static bool holds_folded(larder_name text, larder_name part)
{
    for (size_t at = 0; at + part.length <= text.length; at++) {
        if (larder_name_equal_folded((larder_name){text.text + at, part.length}, part)) {
            return true;
        }
    }
    return false;
}

static larder_base_match match_bases(larder_name wanted, larder_name base)
{
    if (larder_name_equal_folded(wanted, base)) {
        return LARDER_SAME_BASE;
    }
    if (larder_name_equal_folded(stem_of(wanted), stem_of(base))) {
        return LARDER_SAME_STEM;
    }
    if (within_slips(wanted, base, 1)) {
        return LARDER_ONE_SLIP;
    }
    return stem_of(wanted).length > SHORT_STEM && within_slips(wanted, base, 2) ? LARDER_TWO_SLIPS
                                                                                : LARDER_UNLIKE;
}

larder_nearness larder_nearness_of(const char *name, const char *path)
{
    const larder_name wanted = base_of(name);
    const larder_name directory = {name, (size_t)(wanted.text - name)};
    const larder_base_match likeness = match_bases(wanted, base_of(path));
    return (larder_nearness){likeness, likeness != LARDER_UNLIKE &&
                                           holds_folded(larder_name_of(path), directory)};
}

typedef struct guess {
    const char *path;
    unsigned remoteness;
} guess;

static void keep_if_near(guess guesses[MOST_GUESSES], guess next)
{
    size_t place = MOST_GUESSES;
    while (place > 0 && next.remoteness < guesses[place - 1].remoteness) {
        place--;
    }
    if (place < MOST_GUESSES) {
        memmove(guesses + place + 1, guesses + place, (MOST_GUESSES - 1 - place) * sizeof next);
        guesses[place] = next;
    }
}

larder_status larder_near_paths(larder_context *context, const char *name, larder_listing *paths,
                                larder_error *error)
{
    *paths = (larder_listing){0};
    name = name != NULL ? name : "";
    larder_listing all;
    const larder_ticket ticket = larder_pin(context);
    const larder_status status = larder_walk(context, larder_root(context), &all, error);
    larder_unpin(context, ticket);
    if (status != LARDER_OK) {
        return status == LARDER_NOT_FOUND ? LARDER_OK : status;
    }
    guess guesses[MOST_GUESSES];
    for (size_t i = 0; i < MOST_GUESSES; i++) {
        guesses[i] = (guess){NULL, larder_remoteness((larder_nearness){LARDER_UNLIKE, true})};
    }
    for (size_t i = 0; i < all.count && base_of(name).length > 0; i++) {
        if (all.entries[i].kind == LARDER_FILE) {
            const char *const path = all.entries[i].name;
            keep_if_near(guesses, (guess){path, larder_remoteness(larder_nearness_of(name, path))});
        }
    }
    larder_entries nearest = {.allocator = &context->allocator};
    for (size_t i = 0; i < MOST_GUESSES && guesses[i].path != NULL; i++) {
        larder_entries_add(&nearest, larder_name_of(guesses[i].path), LARDER_FILE);
    }
    const bool listed = larder_entries_list(&nearest, paths);
    larder_buffer_release(&nearest);
    larder_free(context, all.entries);
    return listed ? LARDER_OK : LARDER_OUT_OF_MEMORY(error, name);
}
