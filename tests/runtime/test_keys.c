/* One file, one key: what an answer tells, and that every name of a file tells the same. */
#include "served.h"

static void check_one_key(void)
{
    const char *full = scratch_path("root/res/ani1/test.png");
    set_search_paths(LIST("", "src", "res"));
    set_aliases(LIST("sheet", "ani1/test.png"));
    const char *const names[] = {"ani1/test.png",
                                 "res/ani1/test.png",
                                 "./ani1\\test.png",
                                 "../res/ani1/test.png",
                                 "sheet",
                                 full};
    for (size_t i = 0; i < LARDER_COUNT(names); i++) {
        expect_finds(names[i], "root:res/ani1/test.png");
        const larder_asset asset = asset_named(names[i]);
        /* From `printf res/ani1/test.png | xxhsum -H3`. */
        assert_int_equal(asset.key, 0x2717EAF395A5498FU);
        larder_path path;
        larder_full_path(game.context, &asset, &path);
        assert_string_equal(path.text, full);
        assert_int_equal(path.length, strlen(full));
    }
}

TEST(every_name_of_a_file_gives_one_path_and_one_key)
{
    packed_and_loose(LIST("res/ani1/test.png", "src/main.lua"), check_one_key);
}

TEST(a_path_alone_gives_its_key)
{
    mount_files("pack", LIST("ui/a.png"));
    assert_true(larder_key_of("ui/a.png") == asset_named("./ui/a.png").key);
}

TEST(an_answer_tells_its_layer_and_origin)
{
    put_files("root", LIST("live.png"));
    const larder_layer pack = mount_files("pack", LIST("packed.png"));
    const larder_layer mod = mount_directory("mod", LIST("mod.png"));
    assert_true(pack != 0 && mod != 0 && pack != mod);

    assert_int_equal(asset_named("packed.png").layer, pack);
    assert_int_equal(asset_named("packed.png").origin, LARDER_ORIGIN_PACKED);
    assert_int_equal(asset_named("mod.png").layer, mod);
    assert_int_equal(asset_named("mod.png").origin, LARDER_ORIGIN_LIVE);
    assert_int_equal(asset_named("live.png").layer, 0);
    assert_int_equal(asset_named("live.png").origin, LARDER_ORIGIN_LIVE);
}

TEST(an_answer_tells_the_resolution_that_won)
{
    mount_recipe(&(pack_recipe){.place = "pack",
                                .paths = LIST("ipad/hd/a.png", "sd/a.png", "sd/b.png", "c.png"),
                                .resolutions = LIST("ipad/hd/", "sd")});
    assert_string_equal(asset_named("a.png").resolution, "ipad/hd");
    assert_string_equal(asset_named("b.png").resolution, "sd");
    assert_string_equal(asset_named("c.png").resolution, "");
    assert_string_equal(asset_named("sd/b.png").resolution, "");
}

TEST(identical_files_share_a_content_hash_but_not_a_key)
{
    mount_game();
    const larder_asset assets[] = {asset_named("text.txt"), asset_named("twin/text.txt")};
    larder_hash hashes[2];
    for (size_t i = 0; i < 2; i++) {
        expect_ok(larder_content_hash(game.context, &assets[i], &hashes[i], &game.error));
    }
    assert_memory_equal(&hashes[0], &hashes[1], sizeof hashes[0]);
    assert_int_not_equal(assets[0].key, assets[1].key);
    assert_string_equal(assets[1].path, "twin/text.txt");
}

TEST(the_content_hash_is_xxh3_128)
{
    /* From `printf root:a.png | xxhsum -H2`. */
    static const char expected[] =
        "\xD5\xFB\xB0\xEB\x16\x50\x4E\xC2\xC0\x04\xDA\x76\x0A\xF6\x29\xAD";
    put_files("root", LIST("a.png"));
    const larder_asset asset = asset_named("a.png");
    larder_hash hash;
    expect_ok(larder_content_hash(game.context, &asset, &hash, &game.error));
    assert_memory_equal(hash.bytes, expected, sizeof hash.bytes);
}
