/* Assertions about the game. A failure is reported at the caller's line. */
#ifndef LARDER_TESTS_EXPECT_H
#define LARDER_TESTS_EXPECT_H

#include "game.h"

typedef struct call_site {
    const char *file;
    int line;
} call_site;

#define HERE ((call_site){__FILE__, __LINE__})

/* The call must have been given `&game.error`: a failure has to fill it. */
#define expect_ok(call) check_status(HERE, #call, (call), LARDER_OK)
#define expect_status(call, status) check_status(HERE, #call, (call), (status))
/* The last failure's message holds this. */
#define expect_message(part) check_holds(HERE, game.error.message, (part))
#define expect_holds(text, part) check_holds(HERE, (text), (part))

/* `answer` is "PLACE:PATH": the name gives that path and its key, and the file holds `answer`. */
#define expect_finds(name, answer) check_finds(HERE, (name), (answer))
#define expect_misses(name) check_finds(HERE, (name), NULL)
#define expect_text(name, text) check_text(HERE, (name), (text))
/* The name loads the same bytes as the file at this absolute path holds. */
#define expect_same_as(name, path) check_bytes(HERE, (name), file_bytes(path))

/* Lists are written as "a|b|c", with a '/' after a directory. */
#define expect_strings(strings, list) assert_string_equal(joined(strings), (list))
#define expect_list(directory, list) assert_string_equal(listed(larder_list, directory), (list))
#define expect_walk(directory, list) assert_string_equal(listed(larder_walk, directory), (list))

typedef larder_status (*listing_fn)(larder_context *context, const char *name,
                                    larder_listing *listing, larder_error *error);

const char *joined(larder_strings strings);
const char *listed(listing_fn list, const char *name);

/* A larder_path_fn that gathers paths. Starts as zeroes. */
typedef struct path_log {
    const char *paths[64];
    size_t count;
} path_log;

void log_path(void *log, const char *path);
/* Sorted and joined. The log starts again. */
const char *logged_paths(path_log *log);

void check_status(call_site site, const char *call, larder_status actual, larder_status expected);
void check_holds(call_site site, const char *text, const char *part);
void check_finds(call_site site, const char *name, const char *answer);
void check_text(call_site site, const char *name, const char *text);
void check_bytes(call_site site, const char *name, larder_bytes expected);

#endif
