/* Replays resolve.jsonl, as make_fixtures.py laid it out, in each way that files can be served. */
#include "support/suite.h"

#include "common/platform/platform.h"
#include "table.h"

enum { QUERY_COUNT = 3754, PACKED_ONLY_COUNT = 2, MAX_RULES = 128 };

typedef struct rule_list {
    const char *items[MAX_RULES];
    size_t count;
} rule_list;

typedef struct scenario {
    const char *id;
    rule_list search_paths;
    rule_list resolutions;
    rule_list aliases;
} scenario;

static void add(rule_list *list, const char *item)
{
    assert_true(list->count < MAX_RULES);
    list->items[list->count++] = item;
}

static void set_rules(const scenario *given)
{
    set_search_paths((larder_strings){given->search_paths.items, given->search_paths.count});
    set_resolutions((larder_strings){given->resolutions.items, given->resolutions.count});
    set_aliases((larder_strings){given->aliases.items, given->aliases.count});
}

static void ask(const char *id, const char *name, const char *path)
{
    larder_asset asset;
    const bool found = larder_resolve(game.context, name, &asset, NULL) == LARDER_OK;
    if (strcmp(found ? asset.path : "", path) != 0) {
        print_error("In the scenario %s:\n", id);
    }
    expect_finds(name, path[0] ? text_of("file:%s", path) : NULL);
}

/* Windows cannot hold a directory whose name ends in a dot. */
static bool disk_can_hold(const char *path)
{
    return !LARDER_OS_HAS_DRIVES || !strstr(path, "./");
}

/* Returns the number of queries asked. */
static size_t replay(void (*serve)(const scenario *), bool packed)
{
    scenario next = {0};
    const char *id = "";
    size_t asked = 0;
    for (char *text = file_bytes(fixture_path("scenarios.tsv")).data; *text;) {
        const char *kind = next_field(&text);
        const char *first = next_field(&text);
        const char *second = next_field(&text);
        if (strcmp(kind, "search") == 0) {
            add(&next.search_paths, first);
        } else if (strcmp(kind, "resolution") == 0) {
            add(&next.resolutions, first);
        } else if (strcmp(kind, "alias") == 0) {
            add(&next.aliases, first);
            add(&next.aliases, second);
        } else if (strcmp(kind, "start") == 0) {
            id = next.id = first;
            serve(&next);
            next = (scenario){0};
        } else if (packed || (strcmp(kind, "query") == 0 && disk_can_hold(second))) {
            ask(id, first, second);
            asked++;
        }
    }
    return asked;
}

static void serve_pack_with_rules(const scenario *given)
{
    reopen_game();
    mount_fixture(text_of("%s.lpak", given->id));
}

static void serve_bare_pack(const scenario *given)
{
    reopen_game();
    mount_fixture(text_of("%s.bare.lpak", given->id));
    set_rules(given);
}

static void serve_loose_files(const scenario *given)
{
    game.options.root = fixture_path(given->id);
    reopen_game();
    set_rules(given);
}

TEST(from_a_pack_built_with_the_rules)
{
    assert_int_equal(replay(serve_pack_with_rules, true), QUERY_COUNT);
}

TEST(from_a_pack_given_the_rules_at_run_time)
{
    assert_int_equal(replay(serve_bare_pack, true), QUERY_COUNT);
}

TEST(from_loose_files)
{
    assert_int_equal(replay(serve_loose_files, false),
                     QUERY_COUNT - PACKED_ONLY_COUNT - !disk_can_hold("b../c.png"));
}
