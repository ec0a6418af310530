/* Which files are broken, which only look so, and which are not ours. */
#include "describe.h"

#include "common/memory.h"

static const char *const text_samples[] = {
    "sheet.plist", "particles.plist", "animations.plist",    "map.tmx",
    "tileset.tsx", "map.json",        "armature.ExportJson", "layout.json",
    "model.c3t",   "font.fnt",        "skeleton.atlas",      "toon.material",
};

static void a_byte_order_mark_crlf_and_a_terminator_change_nothing(void **state)
{
    (void)state;
    for (size_t i = 0; i < LARDER_COUNT(text_samples); i++) {
        const larder_bytes clean = load_sample(text_samples[i]);
        larder_buffer saved = {.allocator = &cli_allocator};
        larder_buffer_append_text(&saved, "\xEF\xBB\xBF");
        for (size_t at = 0; at <= clean.size; at++) {
            larder_buffer_append_text(&saved, clean.data[at] == '\n' ? " \r" : "");
            larder_buffer_append(&saved, &clean.data[at], 1);
        }
        char *expected = describe(text_samples[i], clean.data, clean.size);
        expect_bytes_read_as(text_samples[i], saved.data, saved.size, expected);
        free(expected);
        larder_buffer_release(&saved);
        free(clean.data);
    }
}

static void utf16_is_named_as_the_cause(void **state)
{
    (void)state;
    for (size_t i = 0; i < LARDER_COUNT(text_samples); i++) {
        const larder_bytes clean = load_sample(text_samples[i]);
        larder_buffer wide = {.allocator = &cli_allocator};
        larder_buffer_append_text(&wide, "\xFF\xFE");
        for (size_t at = 0; at < clean.size; at++) {
            larder_buffer_append(&wide, (char[]){clean.data[at], 0}, 2);
        }
        expect_bytes_read_as(text_samples[i], wide.data, wide.size,
                             "not UTF-8 at 1: it is saved as UTF-16, not as UTF-8");
        larder_buffer_release(&wide);
        free(clean.data);
    }
}

static void sloppy_files_are_read(void **state)
{
    (void)state;
    expect_read_as("a.tmx",
                   "\n<?xml version='1.0' encoding='GB2312'?><!-- a -- b -->\n"
                   "<map name='m' if='a < b && c > d'>R&D &nbsp; ]]>\n"
                   "<image source='caf\xC3\xA9.png'/></map>junk",
                   "map; 4 caf\xC3\xA9.png (found)");
    expect_read_as("a.tmx",
                   "<map a='1' b='&#1; &#xD800; &#; &#x;'\na = \"2\">\n"
                   "<image source='&#x61;&#46;png' source='no.png'/></map>",
                   "map; 3 a.png (found)");
    expect_read_as("a.plist",
                   "<plist><dict>stray<key>maxParticles</key><integer>0.5</integer>\n"
                   "<key>angle</key><real></real><key>speed</key><real /><key>unset</key>\n"
                   "<key>name</key><string><![CDATA[<real>]]> fire & ice</string>\n"
                   "<key>textureFileName</key><string>a.png</string></dict></plist>",
                   "particle system; 4 a.png (particle replaceable)");
    expect_read_as("a.c3t", "{\"id\": \"a\", \"id\": \"\\u0000\"}", "model");
    expect_read_as("a.material", "material a {\nvertexShader=a.vert", "material; 2 a.vert (root)");
    expect_read_as("a.atlas", "a.png\rsize: 1,1\r\rb.png",
                   "Spine atlas; 1 a.png (asked); 4 b.png (asked)");
}

static void no_encoding_is_guessed(void **state)
{
    (void)state;
    const char *cause = "not UTF-8 at 2: line 2 is not UTF-8; save the file as UTF-8";
    expect_read_as("a.tmx", "<map>\n<image source='caf\xE9.png'/></map>", cause);
    expect_read_as("a.plist", "<plist>\n<string>\xBB\xF0</string></plist>", cause);
    expect_read_as("a.c3t", "{\n\"id\": \"\xB5\xD8\"}", cause);
    expect_read_as("a.fnt", "info face=\"\xCB\xCE\"\npage id=0 file=\"caf\xE9.png\"",
                   "bitmap font; 2 caf\xE9.png (asked alias)");
}

static void other_programs_files_are_not_ours(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"Info.plist", "<plist><dict><key>frames</key><integer>60</integer></dict></plist>"},
        {"fps.plist",
         "<plist><dict><key>frames</key><dict><key>a</key><dict/></dict></dict></plist>"},
        {"list.plist", "<plist><array><string>a.png</string></array></plist>"},
        {"settings.json", "// a comment\n{\"image\": \"a.png\",}"},
        {"empty.json", ""},
        {"level.json", "{\"defs\": {\"tilesets\": [{\"image\": \"a.png\"}], \"tilewidth\": 8"},
        {"mine.json", "{\"tilesets\": [{\"image\": \"a.png\"}]}"},
        {"mine.json", "{\"tilesets\": [/* none */]}"},
        {"defold.atlas", "images {\n  image: \"/a.png\"\n}\nmargin: 0\n"},
        {"notes.atlas", "of the world\n\nsecond edition\n"},
        {"defold.material", "name: \"sprite\"\nvertex_program: \"/a.vp\"\n"},
        {"Menu.tsx", "import React from 'react';\nexport const Menu = () => <image source='a'/>;"},
        {"memory.tmx", "<tmx version='1.4'><image source='a.png'/></tmx>"},
        {"msdf.fnt", "{\"pages\": [\"a.png\"]}"},
        {"old.csb", "Cocostudio-UI"},
        {"protobuf.csb", "\x12\x03v.x"},
    };
    for (size_t i = 0; i < LARDER_COUNT(cases); i++) {
        expect_read_as(cases[i][0], cases[i][1], "file");
    }
    expect_sample_read_as("words.csb", "file");
}

static void a_broken_file_gets_its_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"a.tmx", "<map>\n<layer>\n</map>", "3: broken XML: mismatched tag"},
        {"a.tmx", "<map>\n<layer/>", "2: broken XML: it ends too soon"},
        {"a.tsx", "", "1: broken XML: no element found"},
        {"a.plist", "<plist>\n<dict>\n<true/>", "3: broken XML: it ends too soon"},
        {"a.plist", "<html></html>", "1: <html> starts no property list"},
        {"a.json", "{\"tilewidth\": 8,\n]", "2: broken JSON: string or '}' expected near ']'"},
        {"a.fnt", "info\npage id=0 file=a.png", "2: the page has no file=\"...\" in double quotes"},
        {"a.fnt", "info face=\"a\"\n", "0: no page names the font's image"},
        {"a.fnt", "BMF\x02", "0: a binary font, but not of version 3"},
        {"a.fnt", "BMF\x03\x01\x09\x09\x09\x09", "0: a binary font that is cut short"},
        {"a.csb", "garbage!", "0: cut short or damaged: an offset leaves the file"},
    };
    for (size_t i = 0; i < LARDER_COUNT(cases); i++) {
        char *expected = cli_format("bad syntax at %s", cases[i][2]);
        expect_read_as(cases[i][0], cases[i][1], expected);
        free(expected);
    }
    expect_sample_read_as("endless.csb", "bad syntax at 0: damaged: its nodes hold one another");
}

static void a_file_cut_anywhere_is_broken(void **state)
{
    (void)state;
    static const char *const names[] = {"sheet.plist", "binary.plist",        "map.tmx",
                                        "model.c3t",   "armature.ExportJson", "scene.csb"};
    for (size_t i = 0; i < LARDER_COUNT(names); i++) {
        const larder_bytes whole = load_sample(names[i]);
        /* The last byte of most is a newline or a terminator. */
        for (size_t size = 0; size < whole.size - 1; size++) {
            char *words = describe(names[i], whole.data, size);
            if (strncmp(words, "bad syntax", strlen("bad syntax")) != 0) {
                fail_msg("%s cut at %u: %s", names[i], (unsigned)size, words);
            }
            free(words);
        }
        free(whole.data);
    }
}

/* The pieces are: start, one to repeat, another to repeat, end. */
static void expect_repeated(const char *path, const char *const pieces[4], size_t count,
                            const char *expected)
{
    larder_buffer text = {.allocator = &cli_allocator};
    for (size_t piece = 0; piece < 4; piece++) {
        for (size_t i = piece == 1 || piece == 2 ? count : 1; i > 0 && *pieces[piece] != 0; i--) {
            larder_buffer_append_text(&text, pieces[piece]);
        }
    }
    expect_bytes_read_as(path, text.data, text.size, expected);
    larder_buffer_release(&text);
}

#define TOO_DEEP(line) "over a limit at " line ": nested deeper than the limit of 256 levels"

static void depth_is_limited(void **state)
{
    (void)state;
    static const char *const xml[] = {"<map>", "<group>", "</group>", "</map>"};
    expect_repeated("a.tmx", xml, FORMAT_MAX_DEPTH - 1, "map");
    expect_repeated("a.tmx", xml, FORMAT_MAX_DEPTH, TOO_DEEP("1"));

    static const char *const json[] = {"{\"materials\":", "[", "]", "}"};
    expect_repeated("a.c3t", json, FORMAT_MAX_DEPTH - 1, "model");
    expect_repeated("a.c3t", json, FORMAT_MAX_DEPTH, TOO_DEEP("0"));

    expect_sample_read_as("deep.csb", "scene");
    expect_sample_read_as("too_deep.csb", TOO_DEEP("0"));
}

static void values_and_size_are_limited(void **state)
{
    (void)state;
    static const char *const values[] = {"[null", ",null", "", "]"};
    expect_repeated("a.c3t", values, FORMAT_MAX_VALUES - 2, "model");
    expect_repeated("a.c3t", values, FORMAT_MAX_VALUES - 1,
                    "over a limit at 0: more values than the limit of 10 million");

    char *padded = cli_allocate(FORMAT_MAX_SIZE + 1, 1);
    padded[0] = '{';
    padded[1] = '}';
    expect_bytes_read_as("a.c3t", padded, FORMAT_MAX_SIZE, "model");
    expect_bytes_read_as("a.c3t", padded, FORMAT_MAX_SIZE + 1,
                         "over a limit at 0: larger than the limit of 64 MiB");
    free(padded);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_byte_order_mark_crlf_and_a_terminator_change_nothing),
        cmocka_unit_test(utf16_is_named_as_the_cause),
        cmocka_unit_test(sloppy_files_are_read),
        cmocka_unit_test(no_encoding_is_guessed),
        cmocka_unit_test(other_programs_files_are_not_ours),
        cmocka_unit_test(a_broken_file_gets_its_line_and_cause),
        cmocka_unit_test(a_file_cut_anywhere_is_broken),
        cmocka_unit_test(depth_is_limited),
        cmocka_unit_test(values_and_size_are_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
