/* The plist library's calls. test_files.py covers what files may hold. */
#include "support/suite.h"

#include <larder/plist.h>

#define LOOKUP(version, pairs)                                                                     \
    "<plist><dict><key>metadata</key><dict><key>version</key>" version "</dict>"                   \
    "<key>filenames</key><dict>" pairs "</dict></dict></plist>"
#define ONE "<integer>1</integer>"
#define PAIR(name, target) "<key>" name "</key><string>" target "</string>"

static plist_t loaded; /* until the next load */

static larder_status load(const char *name, larder_plist_root root)
{
    plist_free(loaded);
    return larder_plist_load(game.context, name, root, &loaded, &game.error);
}

static const char *save_path(const char *name)
{
    larder_path path;
    expect_ok(larder_writable_path(game.context, name, &path, &game.error));
    return text_of("%s", path.text);
}

/* Takes the plist over. */
static larder_status save(plist_t plist, larder_plist_format format)
{
    const larder_status status =
        larder_plist_write(game.context, "slot/1.plist", plist, format, &game.error);
    plist_free(plist);
    return status;
}

static plist_t array_of(plist_t item)
{
    plist_t array = plist_new_array();
    plist_array_append_item(array, item);
    return array;
}

static const char *saved_text(void)
{
    expect_ok(load(save_path("slot/1.plist"), LARDER_PLIST_ARRAY));
    return plist_get_string_ptr(plist_array_get_item(loaded, 0), NULL);
}

static larder_status load_aliases(const char *text)
{
    put_text("root/lookup.plist", text);
    larder_refresh(game.context);
    return larder_plist_load_aliases(game.context, "lookup.plist", &game.error);
}

TEST(loads_through_the_resolver)
{
    put_text("root/res/hd/sheet.plist", "<plist><dict>" PAIR("art", "hd") "</dict></plist>");
    put_text("root/res/sheet.plist", "<plist><dict>" PAIR("art", "plain") "</dict></plist>");
    expect_ok(larder_add_search_path(game.context, "res", LARDER_FRONT, &game.error));
    expect_ok(larder_add_resolution(game.context, "hd", LARDER_FRONT, &game.error));
    expect_ok(load("sheet.plist", LARDER_PLIST_DICTIONARY));
    assert_string_equal(plist_get_string_ptr(plist_dict_get_item(loaded, "art"), NULL), "hd");

    expect_status(load("absent.plist", LARDER_PLIST_ANY), LARDER_NOT_FOUND);
    assert_null(loaded);
}

TEST(checks_the_root)
{
    put_text("root/list.plist", "<plist><array/></plist>");
    put_text("root/word.plist", "<plist><string>a</string></plist>");
    expect_ok(load("list.plist", LARDER_PLIST_ARRAY));
    expect_ok(load("word.plist", LARDER_PLIST_ANY));
    expect_status(load("word.plist", LARDER_PLIST_ARRAY), LARDER_WRONG_TYPE);
    expect_status(load("list.plist", LARDER_PLIST_DICTIONARY), LARDER_WRONG_TYPE);
    expect_message("list.plist: the plist's root is an array, not a dictionary");
    assert_null(loaded);
}

TEST(refuses_a_file_cut_at_any_byte)
{
    for (int format = LARDER_PLIST_XML; format <= LARDER_PLIST_BINARY; format++) {
        expect_ok(save(array_of(array_of(plist_new_string("a & b"))), (larder_plist_format)format));
        const larder_bytes file = file_bytes(save_path("slot/1.plist"));
        const size_t needed = file.size - (format == LARDER_PLIST_XML); /* not the last newline */
        for (size_t size = 0; size < needed; size++) {
            void *const cut = memcpy(scratch_memory(size + 1), file.data, size);
            plist_t plist;
            expect_status(
                larder_plist_parse(cut, size, "cut", LARDER_PLIST_ANY, &plist, &game.error),
                LARDER_BAD_SYNTAX);
        }
    }
}

TEST(a_refused_save_keeps_the_old_one)
{
    expect_ok(save(array_of(plist_new_string("old")), LARDER_PLIST_XML));

    expect_status(save(array_of(plist_new_string("\xD3\xC2")), LARDER_PLIST_BINARY),
                  LARDER_BAD_ENCODING);
    expect_status(save(array_of(plist_new_string("bell\a")), LARDER_PLIST_XML),
                  LARDER_BAD_ENCODING);
    plist_t bad_key = plist_new_dict();
    plist_dict_set_item(bad_key, "\xFF", plist_new_bool(1));
    expect_status(save(bad_key, LARDER_PLIST_XML), LARDER_BAD_ENCODING);
    plist_t deep = plist_new_array();
    for (int depth = 1; depth <= LARDER_PLIST_MAX_DEPTH; depth++) {
        deep = array_of(deep);
    }
    expect_status(save(deep, LARDER_PLIST_XML), LARDER_OVER_LIMIT);
    expect_status(save(NULL, LARDER_PLIST_XML), LARDER_INVALID_ARGUMENT);
    assert_string_equal(saved_text(), "old");

    expect_ok(save(array_of(plist_new_string("bell\a")), LARDER_PLIST_BINARY));
    assert_string_equal(saved_text(), "bell\a");
}

TEST(lists_aliases_in_the_files_order)
{
    static const char text[] = LOOKUP(ONE, PAIR("z.wav", "z.ogg") PAIR("a &amp; b", ""));
    larder_alias_list aliases;
    expect_ok(larder_plist_parse_aliases(text, sizeof text - 1, NULL, &aliases, &game.error));
    assert_int_equal(aliases.count, 2);
    assert_string_equal(aliases.items[0].name, "z.wav");
    assert_string_equal(aliases.items[0].target, "z.ogg");
    assert_string_equal(aliases.items[1].name, "a & b");
    assert_string_equal(aliases.items[1].target, "");
    larder_plist_free_aliases(&aliases);
}

TEST(loading_aliases_replaces_the_old_ones)
{
    put_text("root/b.txt", "root:b.txt");
    expect_ok(load_aliases(LOOKUP(ONE, PAIR("first", "b.txt"))));
    expect_finds("first", "root:b.txt");
    expect_ok(load_aliases(LOOKUP("<string>1</string>", PAIR("second", "b.txt"))));
    expect_misses("first");
    expect_finds("second", "root:b.txt");
    expect_ok(load_aliases(LOOKUP("<real>1.0</real>", "")));
    expect_misses("second");
}

TEST(a_bad_dictionary_keeps_the_old_aliases)
{
    expect_ok(load_aliases(LOOKUP(ONE, PAIR("name", "target"))));
    expect_status(load_aliases(LOOKUP("<integer>2</integer>", "")), LARDER_UNSUPPORTED);
    expect_status(load_aliases("<plist><array/></plist>"), LARDER_WRONG_TYPE);
    expect_status(load_aliases("<plist><dict/></plist>"), LARDER_WRONG_TYPE);
    expect_message("\"filenames\"");
    expect_status(load_aliases("<dict><key>filenames</key><dict/></dict>"), LARDER_WRONG_TYPE);
    expect_message("\"metadata\"");
    expect_status(load_aliases(LOOKUP(ONE, PAIR("a", "b") "<key>odd</key><true/>")),
                  LARDER_WRONG_TYPE);
    expect_message("lookup.plist: the target of the alias \"odd\"");
    assert_string_equal(larder_alias_target(game.context, "name"), "target");
}
