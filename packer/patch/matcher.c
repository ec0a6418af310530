/* Most edits leave the rest of a file in line with the last match, so that place is tried first.
 * Otherwise each position of the block is looked up among samples of the older file. Only a window
 * of that file is held, so memory does not grow with its size. */
#include "matcher.h"

#include <string.h>

#include "../../common/bytes.h"
#include "../support/allocate.h"

enum {
    WINDOW_SIZE = 32 * 1024 * 1024,
    WINDOW_MARGIN = WINDOW_SIZE / 4, /* bytes that have moved less than this are always in reach */
    SAMPLE_SIZE = 16,
    SAMPLE_SPACING = 8,
    MOST_CANDIDATES = 24,

    /* A shorter match costs more than its bytes do once they are compressed. */
    SHORTEST_IN_LINE = 12,
    SHORTEST_ELSEWHERE = 24,
    LONG_ENOUGH = 512 /* to stop looking for a longer one */
};

void cli_matcher_release(cli_matcher *matcher)
{
    free(matcher->window);
    free(matcher->latest);
    free(matcher->matches);
}

static larder_status load_window(cli_matcher *self, const larder_file *older, uint64_t expected,
                                 larder_error *error)
{
    const size_t size = larder_least(older->size, WINDOW_SIZE);
    const uint64_t last_start = older->size - size;
    uint64_t start = expected > WINDOW_MARGIN ? expected - WINDOW_MARGIN : 0;
    start = start < last_start ? start : last_start;
    if (self->file == older && start >= self->start &&
        (self->start == last_start || expected + WINDOW_MARGIN <= self->start + size)) {
        return LARDER_OK;
    }
    self->file = older;
    self->start = start;
    self->size = size;
    self->is_indexed = false;
    self->window = cli_grow(self->window, &self->capacity, size, 1);
    return file_reader_range(self->reader, older, start, self->window, size, error);
}

static size_t slot_of(const cli_matcher *self, const uint8_t *sample)
{
    const uint64_t mixed =
        (larder_get64(sample) * UINT64_C(0x9E3779B97F4A7C15)) + larder_get64(sample + 8);
    return (size_t)((mixed ^ mixed >> 29) * UINT64_C(0xD6E8FEB86659FD93) >> (64 - self->hash_bits));
}

static void index_window(cli_matcher *self)
{
    const size_t count =
        self->size < SAMPLE_SIZE ? 0 : (self->size - SAMPLE_SIZE) / SAMPLE_SPACING + 1;
    for (self->hash_bits = 1; (size_t)1 << self->hash_bits < count;) {
        self->hash_bits++;
    }
    free(self->latest);
    self->latest = cli_allocate(((size_t)1 << self->hash_bits) + count, sizeof *self->latest);
    self->earlier = self->latest + ((size_t)1 << self->hash_bits);
    /* Backwards, so that a run of one byte is matched from its start. */
    for (size_t sample = count; sample-- > 0;) {
        uint32_t *const slot = &self->latest[slot_of(self, self->window + sample * SAMPLE_SPACING)];
        self->earlier[sample] = *slot;
        *slot = (uint32_t)sample + 1;
    }
    self->is_indexed = true;
}

/* While a block is scanned, a match's offset counts from the window's start. */
typedef struct scan {
    cli_matcher *matcher;
    const uint8_t *block;
    size_t size;
} scan;

static cli_match match_from(const scan *self, size_t at, uint64_t offset)
{
    const cli_matcher *const matcher = self->matcher;
    cli_match match = {offset, at, 0};
    if (offset >= matcher->size) {
        return match;
    }
    const uint8_t *const ours = self->block + at;
    const uint8_t *const theirs = matcher->window + offset;
    const size_t most = larder_least(matcher->size - offset, self->size - at);
    while (match.size + 8 <= most &&
           larder_get64(ours + match.size) == larder_get64(theirs + match.size)) {
        match.size += 8;
    }
    while (match.size < most && ours[match.size] == theirs[match.size]) {
        match.size++;
    }
    return match;
}

/* Returns `best` unless a sample leads to a longer match. */
static cli_match seek_longer(const scan *self, size_t at, cli_match best)
{
    cli_matcher *const matcher = self->matcher;
    /* A tag at the end of a large file is not worth an index of it. */
    const size_t shortest_rest = matcher->is_indexed ? 0 : larder_least(matcher->size / 1024, 256);
    if (self->size - at < SAMPLE_SIZE + shortest_rest) {
        return best;
    }
    if (!matcher->is_indexed) {
        index_window(matcher);
    }
    uint32_t sample = matcher->latest[slot_of(matcher, self->block + at)];
    for (int tried = 0; sample != 0 && tried < MOST_CANDIDATES && best.size < LONG_ENOUGH;
         tried++) {
        const cli_match match = match_from(self, at, (uint64_t)(sample - 1) * SAMPLE_SPACING);
        best = match.size >= SAMPLE_SIZE && match.size > best.size ? match : best;
        sample = matcher->earlier[sample - 1];
    }
    return best;
}

/* Only one position in SAMPLE_SPACING finds a match, so its start is sought backwards. Lesser
 * matches that were taken meanwhile give way to it. Returns how many of the others remain. */
static size_t extend_back(const scan *self, cli_match *match)
{
    const cli_matcher *const matcher = self->matcher;
    const size_t most = larder_least(match->offset, match->at);
    size_t back = 0;
    while (back < most &&
           self->block[match->at - back - 1] == matcher->window[match->offset - back - 1]) {
        back++;
    }
    size_t count = matcher->count;
    while (count > 0 && matcher->matches[count - 1].at >= match->at - back) {
        count--;
    }
    if (count > 0) {
        const cli_match *const last = &matcher->matches[count - 1];
        back = larder_least(match->at - (last->at + last->size), back);
    }
    match->at -= back;
    match->offset -= back;
    match->size += back;
    return count;
}

static bool take(const scan *self, cli_match match, size_t shortest)
{
    cli_matcher *const matcher = self->matcher;
    const size_t count = extend_back(self, &match);
    if (match.size < shortest) {
        return false;
    }
    matcher->matches =
        cli_grow(matcher->matches, &matcher->match_capacity, count + 1, sizeof match);
    matcher->matches[count] = match;
    matcher->count = count + 1;
    return true;
}

larder_status cli_find_matches(cli_matcher *matcher, const larder_file *older, uint64_t expected,
                               const uint8_t *block, size_t size, larder_error *error)
{
    matcher->count = 0;
    const larder_status status = load_window(matcher, older, expected, error);
    if (status != LARDER_OK) {
        return status;
    }
    const scan self = {matcher, block, size};
    uint64_t shift = expected - matcher->start; /* from the block to the window, modulo 2^64 */
    for (size_t at = 0, unmatched = 0; at < size;) {
        const cli_match in_line = match_from(&self, at, at + shift);
        const cli_match best =
            in_line.size < LONG_ENOUGH ? seek_longer(&self, at, in_line) : in_line;
        if (best.size >= SHORTEST_IN_LINE &&
            take(&self, best, best.offset == in_line.offset ? 0 : SHORTEST_ELSEWHERE)) {
            shift = best.offset - at;
            unmatched = at += best.size;
        } else {
            /* New data is passed ever faster. An odd stride still meets the samples. */
            at += larder_least((at - unmatched) / 512, 32) | 1;
        }
    }
    for (size_t i = 0; i < matcher->count; i++) {
        matcher->matches[i].offset += matcher->start;
    }
    return LARDER_OK;
}
