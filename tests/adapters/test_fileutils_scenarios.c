/* The conformance scenarios, asked as an engine would: with its own lists, and for full paths. */
#include "engine.h"

#include "conformance/table.h"

enum { MAX_ROWS = 128 };

static const char *laid_out(const char *name)
{
    return text_of("%s/../conformance/fixtures/%s", fixture_path(".."), name);
}

/* Gathers the rows of one kind that come next. */
static size_t take_rows(char **text, const char *kind, const char **firsts, const char **seconds)
{
    size_t count = 0;
    for (; strncmp(*text, kind, strlen(kind)) == 0; count++) {
        assert_true(count < MAX_ROWS);
        next_field(text);
        firsts[count] = next_field(text);
        seconds[count] = next_field(text);
    }
    return count;
}

static void start_scenario(char **text, const char *pack_suffix)
{
    const char *search_paths[MAX_ROWS], *resolutions[MAX_ROWS], *names[MAX_ROWS], *rest[MAX_ROWS];
    const larder_strings searched = {search_paths, take_rows(text, "search", search_paths, rest)};
    const larder_strings ordered = {resolutions, take_rows(text, "resolution", resolutions, rest)};
    larder_alias aliases[MAX_ROWS];
    const size_t alias_count = take_rows(text, "alias", names, rest);
    for (size_t i = 0; i < alias_count; i++) {
        aliases[i] = (larder_alias){names[i], rest[i]};
    }
    assert_string_equal(next_field(text), "start");
    const char *id = next_field(text);
    next_field(text);

    if (!pack_suffix) {
        game.options.root = laid_out(id);
    }
    start_engine((larder_fileutils_options){
        .pack = pack_suffix ? laid_out(text_of("%s%s", id, pack_suffix)) : NULL});
    follow(searched, ordered);
    larder_fileutils_set_aliases(engine.files, aliases, alias_count);
}

static void ask(const char *name, const char *expected)
{
    larder_asset asset;
    if (find(name, &asset) < LARDER_FILEUTILS_ON_DISK) {
        assert_string_equal(text_of("%s: ", name), text_of("%s: %s", name, expected));
        return;
    }
    assert_string_equal(text_of("%s: %s", name, asset.path), text_of("%s: %s", name, expected));
    const char *full_path = text_of("%s%s", engine.root, expected);
    assert_true(find(full_path, &asset) >= LARDER_FILEUTILS_ON_DISK);
    assert_string_equal(asset.path, expected);
}

static size_t replay(const char *pack_suffix)
{
    size_t asked = 0;
    for (char *text = file_bytes(laid_out("scenarios.tsv")).data; *text; stop_engine()) {
        start_scenario(&text, pack_suffix);
        while (*text == 'q' || *text == 'p') { /* "query" or "packed query" */
            const bool packed_only = *next_field(&text) == 'p';
            const char *name = next_field(&text);
            const char *expected = next_field(&text);
            if (pack_suffix || !packed_only) {
                ask(name, expected);
                asked++;
            }
        }
        assert_string_equal(engine.log, "");
    }
    return asked;
}

TEST(from_a_pack_built_with_the_rules)
{
    assert_int_equal(replay(".lpak"), 3754);
}

TEST(from_a_pack_built_without_them)
{
    assert_int_equal(replay(".bare.lpak"), 3754);
}

TEST(from_loose_files)
{
    assert_int_equal(replay(NULL), 3752);
}
