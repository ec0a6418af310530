/* What each format names, and where its names point. */
#include "describe.h"

#include "packer/references/graph/edges.h"

static void sheets_name_a_texture_and_define_frames(void **state)
{
    (void)state;
    expect_sample_read_as("sheet.plist", "sprite sheet; 21 hero.png (asked alias); "
                                         "7 +hero.png; 10 +idle.png; 14 +run.png");
    expect_sample_read_as("binary.plist", "sprite sheet; 0 hero.png (asked alias); "
                                          "0 +hero.png; 0 +idle.png; 0 +run.png");
    expect_read_as(
        "old.plist",
        "<plist><dict><key>frames</key><dict><key>a</key><dict><key>x</key><real>0</real>"
        "<key>width</key><real>8</real></dict></dict></dict></plist>",
        "sprite sheet; 0 .png (stem replaceable); 1 +a");
}

static void particles_may_embed_their_texture(void **state)
{
    (void)state;
    expect_sample_read_as("particles.plist",
                          "particle system; 4 img/spark.png (particle replaceable optional)");
    expect_read_as("p.plist",
                   "<plist><dict><key>textureFileName</key><string>p.png</string>"
                   "<key>textureImageData</key><string/></dict></plist>",
                   "particle system; 1 p.png (particle replaceable)");
}

static void animations_name_sheets(void **state)
{
    (void)state;
    expect_sample_read_as("animations.plist", "animation list; 18 sheet.plist (asked alias)");
    expect_read_as("one.plist",
                   "<plist><dict><key>animations</key><dict><key>run</key><dict><key>frames</key>"
                   "<array><string>a.png</string></array></dict></dict></dict></plist>",
                   "animation list");
}

static void tiled_xml_is_relative_to_where_it_was_found(void **state)
{
    (void)state;
    expect_sample_read_as("map.tmx", "map; 3 ../sets/ground.tsx (found); "
                                     "4 brick & stone.png (found); "
                                     "7 sky.jpg (found); "
                                     "8 door.tx (found replaceable); "
                                     "10 cave.ogg (found replaceable)");
    expect_sample_read_as("tileset.tsx", "tileset; 3 props/barrel.png (found); "
                                         "4 props/crate.png (found)");
    expect_read_as("door.tx", "<template><tileset source='a.tsx'/></template>",
                   "object template; 1 a.tsx (found)");
}

static void so_is_tiled_json(void **state)
{
    (void)state;
    expect_sample_read_as("map.json", "map; 3 art/sky.png (found); "
                                      "4 door.tj (found replaceable); "
                                      "6 cave.ogg (found replaceable); "
                                      "8 ground.tsj (found); "
                                      "10 walls.png (found); "
                                      "11 caf\xC3\xA9.png (found)");
    expect_read_as("old.json", "{\"tilewidth\": 8, \"tiles\": {\"0\": {\"image\": \"a.png\"}}}",
                   "tileset; 1 a.png (found)");
    expect_read_as("set.tsj", "{\"type\": \"tileset\", \"image\": \"a.png\"}",
                   "tileset; 1 a.png (found)");
    expect_read_as("door.json",
                   "{\"type\": \"template\", \"object\": {}, \"tileset\": {\"source\": \"a.tsj\"}}",
                   "object template; 1 a.tsj (found)");
}

static void fonts_name_their_pages(void **state)
{
    (void)state;
    expect_sample_read_as("font.fnt", "bitmap font; 3 my font.png (asked alias)");
    expect_sample_read_as("binary.fnt", "bitmap font; 0 a_0.png (asked alias); "
                                        "0 a_1.png (asked alias optional)");
    expect_read_as("grid.plist",
                   "<plist><dict><key>firstChar</key><integer>32</integer>"
                   "<key>textureFilename</key><string>a.png</string></dict></plist>",
                   "bitmap font; 1 a.png (found)");
    expect_read_as("xml.fnt", "<font><pages><page id='0' file='a.png'/></pages></font>",
                   "bitmap font; 1 a.png (asked alias)");
}

static void atlases_name_pages_but_not_regions(void **state)
{
    (void)state;
    expect_sample_read_as("skeleton.atlas",
                          "Spine atlas; 2 body.png (asked); 11 body2.png (asked)");
    expect_read_as("four.atlas.txt", "a.png\n\tsize:8,8\nhead\n\tbounds:0,0,1,1\n",
                   "Spine atlas; 1 a.png (asked)");
}

static void studio_json_names_sheets_with_their_textures(void **state)
{
    (void)state;
    expect_sample_read_as("armature.ExportJson", "armature; 0 knight0.png (asked replaceable); "
                                                 "3 knight0.plist (asked own-texture)");
    expect_sample_read_as("layout.json", "scene; 2 menu0.plist (asked); "
                                         "4 ok.png (asked replaceable)");
    expect_read_as("nodes.ExportJson",
                   "{\"textures\": [\"a.plist\"], \"texturesPng\": [\"b.png\"], \"nodeTree\": {}}",
                   "scene; 1 a.plist (asked own-texture); 1 b.png (asked)");
}

static void scenes_name_files_from_the_root(void **state)
{
    (void)state;
    expect_sample_read_as("scene.csb", "scene; 0 ui/menu.plist (root); "
                                       "0 ui/ok.png (root); "
                                       "0 Default/Button_Disable.png (root replaceable); "
                                       "0 score.fnt (root); "
                                       "0 popup.csb (root); "
                                       "0 knight.ExportJson (root); "
                                       "0 ui/tab.png (root); "
                                       "0 ui/page.png (root); "
                                       "0 ui/blink.png (root)");
}

static void materials_name_shaders_and_samplers(void **state)
{
    (void)state;
    expect_sample_read_as("toon.material", "material; 8 shaders/toon.vert (root); "
                                           "13 shaders/toon.frag (root); "
                                           "16 art/ramp.png (root)");
}

static void models_name_textures_in_every_version(void **state)
{
    (void)state;
    expect_sample_read_as("model.c3t", "model; 4 skin.png (found replaceable)");
    expect_read_as("two.c3t", "{\"material\": [{\"textures\": \"a.png\"}]}",
                   "model; 1 a.png (found replaceable)");
    expect_read_as("one.c3t", "{\"material\": [{\"base\": [{\"filename\": \"a.png\"}]}]}",
                   "model; 1 a.png (found replaceable)");
}

static void copy_name(void *name, const edge *found)
{
    *(char **)name = cli_copy(found->target.name);
}

static void each_base_gives_the_engines_name(void **state)
{
    (void)state;
    static const struct {
        reference_base base;
        const char *text, *asked, *expected;
    } cases[] = {
        {BASE_ROOT, "a.png", "fx/fire.plist", "a.png"},
        {BASE_ASKED_DIR, "../a.png", "fx/fire.plist", "fx/../a.png"},
        {BASE_ASKED_DIR, "a.png", "fire.plist", "a.png"},
        {BASE_FOUND_DIR, "a.png", "fire.plist", "res/fx/hd/a.png"},
        {BASE_PARTICLE, "p.png", "fx/fire.plist", "fx/p.png"},
        {BASE_PARTICLE, "../img/p.png", "fx/fire.plist", "fx/p.png"},
        {BASE_PARTICLE, "img/p.png", "fire.plist", "img/p.png"},
        {BASE_ASKED_STEM, ".png", "fx/fire.v2.plist", "fx/fire.v2.png"},
    };
    for (size_t i = 0; i < LARDER_COUNT(cases); i++) {
        reference link = {.text = cases[i].text, .base = cases[i].base};
        inventory_file file = {.path = "res/fx/hd/fire.plist",
                               .document = {.references = &link, .reference_count = 1}};
        const inventory assets = {.files = {&file, 1, 1}};
        const file_load load = {.asked.name = cases[i].asked, .found = file.path};
        char *name = NULL;
        each_edge(&(finder){.assets = &assets}, &load, NAMED_EDGES, copy_name, &name);
        assert_non_null(name);
        assert_string_equal(name, cases[i].expected);
        free(name);
    }
}

static void formats_are_known_by_extension_in_any_case(void **state)
{
    (void)state;
    assert_true(format_is_known("ui/Menu.PLIST"));
    assert_true(format_is_known("knight.ExportJson"));
    assert_false(format_is_known("a.plist/readme.txt"));
    assert_false(format_is_known("plist"));
}

static void lfs_pointers_are_told_from_text_about_them(void **state)
{
    (void)state;
    const char *pointer =
        "version https://git-lfs.github.com/spec/v1\r\noid sha256:00\r\nsize 9\r\n";
    assert_true(is_lfs_pointer(pointer, strlen(pointer)));
    assert_false(is_lfs_pointer(pointer, strcspn(pointer, "\r")));
    assert_false(is_lfs_pointer(NULL, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sheets_name_a_texture_and_define_frames),
        cmocka_unit_test(particles_may_embed_their_texture),
        cmocka_unit_test(animations_name_sheets),
        cmocka_unit_test(tiled_xml_is_relative_to_where_it_was_found),
        cmocka_unit_test(so_is_tiled_json),
        cmocka_unit_test(fonts_name_their_pages),
        cmocka_unit_test(atlases_name_pages_but_not_regions),
        cmocka_unit_test(studio_json_names_sheets_with_their_textures),
        cmocka_unit_test(scenes_name_files_from_the_root),
        cmocka_unit_test(materials_name_shaders_and_samplers),
        cmocka_unit_test(models_name_textures_in_every_version),
        cmocka_unit_test(each_base_gives_the_engines_name),
        cmocka_unit_test(formats_are_known_by_extension_in_any_case),
        cmocka_unit_test(lfs_pointers_are_told_from_text_about_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
