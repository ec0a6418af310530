/* A real game's names give the files that cocos2d-x finds. It needs LARDER_GAMES. */
#include "support/suite.h"

#include "table.h"

static void mount_the_game(void)
{
    if (!path_exists(fixture_path("crystalcraze.lpak"))) {
        skip_suite("LARDER_GAMES does not name the folder of real games");
    }
    mount_fixture("crystalcraze.lpak");
}

static const char *in_the_tree(const char *path)
{
    return fixture_path(text_of("crystalcraze/%s", path));
}

/* The table has the engine's answers on a large screen. */
static void expect_answers_for(const char *resolution)
{
    static const char large[] = "resources-large";
    size_t asked = 0;
    for (char *text = file_bytes(fixture_path("crystalcraze.tsv")).data; *text; asked++) {
        const char *name = next_field(&text);
        const char *path = next_field(&text);
        const char *variant = strstr(path, large);
        if (variant) {
            path = text_of("%.*s%s%s", (int)(variant - path), path, resolution,
                           variant + strlen(large));
        }
        assert_string_equal(asset_named(name).path, path);
        assert_string_equal(asset_named(name).resolution, variant ? resolution : "");
        expect_same_as(name, in_the_tree(path));
    }
    assert_int_equal(asked, 19);
}

TEST(gives_the_answers_of_the_engine)
{
    mount_the_game();
    expect_answers_for("resources-large");
}

TEST(follows_a_change_of_resolution_order)
{
    mount_the_game();
    expect_answers_for("resources-large");
    set_resolutions(LIST("resources-medium", "resources-small"));
    expect_answers_for("resources-medium");
    set_resolutions(LIST("resources-small", "resources-large"));
    expect_answers_for("resources-small");
}

TEST(finds_a_resolution_that_the_packer_was_not_told_of)
{
    mount_the_game();
    set_resolutions(LIST("resources-xlarge", "resources-large"));
    expect_same_as("crystals.plist", in_the_tree("resources-xlarge/crystals.plist"));
}
