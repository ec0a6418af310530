/* Names as text: companions, extensions, and what is absolute. */
#include "support/suite.h"

static const char *relative_name(const char *name, const char *file)
{
    larder_path path;
    expect_ok(larder_relative_name(game.context, name, file, &path, &game.error));
    assert_int_equal(path.length, strlen(path.text));
    return text_of("%s", path.text);
}

TEST(a_companion_lies_beside_its_file)
{
    assert_string_equal(relative_name("tiles.png", "maps/one.tmx"), "maps/tiles.png");
    assert_string_equal(relative_name("tiles.png", "one.tmx"), "tiles.png");

    mount_files("pack", LIST("maps/tiles.png", "img/sky.png"));
    expect_finds(relative_name("tiles.png", "maps\\one.tmx"), "pack:maps/tiles.png");
    expect_finds(relative_name("../img/sky.png", "maps/one.tmx"), "pack:img/sky.png");
    expect_finds(relative_name("tiles.png", scratch_path("root/maps/one.tmx")),
                 "pack:maps/tiles.png");
}

TEST(a_companion_follows_its_alias)
{
    set_aliases(LIST("tiles.png", "tiles.pvr"));
    assert_string_equal(relative_name("tiles.png", "maps/one.tmx"), "maps/tiles.pvr");
}

TEST(an_absolute_companion_stands_alone)
{
    const char *absolute = scratch_path("root/tiles.png");
    assert_string_equal(relative_name(absolute, "maps/one.tmx"), absolute);
}

TEST(the_result_may_be_one_of_the_arguments)
{
    larder_path path = {12, "maps/one.tmx"};
    expect_ok(larder_relative_name(game.context, "tiles.png", path.text, &path, &game.error));
    assert_string_equal(path.text, "maps/tiles.png");
    expect_ok(larder_relative_name(game.context, path.text, "dlc/two.tmx", &path, &game.error));
    assert_string_equal(path.text, "dlc/maps/tiles.png");
}

TEST(the_extension_is_in_the_last_part)
{
    assert_string_equal(larder_extension("ui/Logo.PNG"), ".PNG");
    assert_string_equal(larder_extension("a.pvr.ccz"), ".ccz");
    assert_string_equal(larder_extension(".rc"), ".rc");
    assert_string_equal(larder_extension("a."), ".");
    assert_string_equal(larder_extension("d.x/f"), "");
    assert_string_equal(larder_extension("d.x\\f"), "");
    assert_string_equal(larder_extension(""), "");
}

TEST(what_is_absolute_depends_on_the_platform)
{
#ifdef _WIN32
    const bool has_drives = true;
#else
    const bool has_drives = false;
#endif
    assert_true(larder_is_absolute(game.context, scratch_path("a.png")));
    assert_true(larder_is_absolute(game.context, "//server/share/a.png"));
    assert_int_equal(larder_is_absolute(game.context, "C:\\a.png"), has_drives);
    assert_false(larder_is_absolute(game.context, "ui/a.png"));
    assert_false(larder_is_absolute(game.context, ""));
}
