/* Near names for many misses at once. One pass over the files finds the stems that equal a missed
 * one once at most a byte is dropped from each, which covers one slip of any kind. The runtime's
 * measure of nearness then ranks their files. */
#include "../../../runtime/inspect/near.h"

#include "../../../common/names.h"
#include "../../references/formats/image.h"
#include "findings.h"

enum { SHORTEST_MISTYPED = 4, MOST_STEMS = 8, MOST_FILES = 32, MOST_SUGGESTED = 3 };

typedef void (*key_fn)(void *user, const char *key);

static void each_key(const char *stem, key_fn visit, void *user)
{
    const size_t length = strlen(stem);
    visit(user, stem);
    char *key = cli_copy(stem);
    for (size_t dropped = 0; length >= SHORTEST_MISTYPED && dropped < length; dropped++) {
        memcpy(key, stem, dropped);
        memcpy(key + dropped, stem + dropped + 1, length - dropped);
        visit(user, key);
    }
    free(key);
}

/* Release it with free(). */
static char *stem_of(const char *name)
{
    char *stem = fold_name(name + larder_base_start(larder_name_of(name)));
    stem[larder_extension(stem) - stem] = '\0';
    return stem;
}

static void want_key(void *user, const char *key)
{
    table_insert(user, key);
}

void near_want(near_index *near, const char *name)
{
    char *stem = stem_of(name);
    each_key(stem, want_key, &near->wanted);
    free(stem);
}

typedef struct offer {
    table *wanted;
    size_t stem;
} offer;

static void offer_key(void *user, const char *key)
{
    const offer *offered = user;
    const table_row *row = table_find(offered->wanted, key);
    if (row && row->numbers.count < MOST_STEMS) {
        table_add(offered->wanted, key, offered->stem);
    }
}

void near_build(near_index *near, const check_result *check)
{
    for (size_t i = 0; near->wanted.rows.count > 0 && i < check->assets.files.count; i++) {
        char *stem = stem_of(check_file(check, i)->path);
        table_add(&near->stems, stem, i);
        free(stem);
    }
    for (size_t i = 0; i < near->stems.rows.count; i++) {
        each_key(near->stems.rows.items[i].key, offer_key, &(offer){&near->wanted, i});
    }
}

void near_release(near_index *near)
{
    table_release(&near->stems);
    table_release(&near->wanted);
}

typedef struct near_ranking {
    const near_index *near;
    const check_result *check;
    const char *name;
    struct {
        const char *path;
        unsigned score;
    } best[MOST_SUGGESTED];
} near_ranking;

/* How many bytes the two names' folders end in alike. */
static unsigned shared_folder(const char *name, const char *path)
{
    const size_t name_end = larder_base_start(larder_name_of(name));
    const size_t path_end = larder_base_start(larder_name_of(path));
    unsigned length = 0;
    while (length < name_end && length < path_end &&
           name[name_end - length - 1] == path[path_end - length - 1]) {
        length++;
    }
    return length;
}

/* Nobody asked for a suggestion, so it is the same kind of file, and has the name's base or folder.
 */
static unsigned score_of(const char *name, const char *path)
{
    const larder_nearness nearness = larder_nearness_of(name, path);
    const bool same_kind =
        !*larder_extension(name) || (is_image_path(path) == is_image_path(name) &&
                                     format_is_known(path) == format_is_known(name));
    if (!same_kind || (nearness.likeness != LARDER_SAME_BASE && !nearness.holds_folder)) {
        return 0;
    }
    return (2 * LARDER_UNLIKE - larder_remoteness(nearness)) * LARDER_MAX_FULL_PATH +
           shared_folder(name, path);
}

static void rank_path(near_ranking *rank, const char *path, unsigned score)
{
    for (size_t i = 0; i < MOST_SUGGESTED && score > 0 && rank->best[i].path != path; i++) {
        if (score > rank->best[i].score) {
            memmove(rank->best + i + 1, rank->best + i,
                    (MOST_SUGGESTED - i - 1) * sizeof *rank->best);
            rank->best[i].path = path;
            rank->best[i].score = score;
            return;
        }
    }
}

static void rank_stem(near_ranking *rank, const table_row *stem)
{
    for (size_t i = 0; i < stem->numbers.count && i < MOST_FILES; i++) {
        const char *path = check_file(rank->check, stem->numbers.items[i])->path;
        rank_path(rank, path, score_of(rank->name, path));
    }
}

static void rank_key(void *user, const char *key)
{
    near_ranking *rank = user;
    const table_row *row = table_find(&rank->near->wanted, key);
    for (size_t i = 0; row && i < row->numbers.count; i++) {
        rank_stem(rank, &rank->near->stems.rows.items[row->numbers.items[i]]);
    }
}

const char *near_suggestion(const near_index *near, check_result *check, const char *name)
{
    char *stem = stem_of(name);
    near_ranking rank = {.near = near, .check = check, .name = name};
    const table_row *own_stem = table_find(&near->stems, stem);
    if (own_stem) {
        rank_stem(&rank, own_stem);
    }
    each_key(stem, rank_key, &rank);
    free(stem);

    const char *words = "";
    /* Beside the best, all but its equals are noise. */
    for (size_t i = 0;
         i < MOST_SUGGESTED && rank.best[i].path && rank.best[i].score == rank.best[0].score; i++) {
        words = check_text(check, "%s%s%s", words, i ? " or " : "", rank.best[i].path);
    }
    return *words ? check_text(check, "; did you mean %s?", words) : "";
}
