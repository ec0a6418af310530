/* Runs the examples of docs/reference/runtime.md. One that no test calls is an unused function, and
 * warns. */
#include "support/suite.h"

#include <stdio.h>

static const char *printed;

static int first_program(void);

#define main first_program
#define puts(text) (printed = text_of("%s", text))
#include "guide_examples.h"
#undef main
#undef puts

static void mount_the_sample(void)
{
    mount_fixture("sample.lpak");
}

TEST(the_first_file)
{
    larder_context *plain = NULL;
    expect_ok(larder_open(NULL, &plain, &game.error));
    const char *beside_the_program = text_of("%sgame.lpak", larder_root(plain));
    larder_close(plain);

    const larder_bytes pack = file_bytes(fixture_path("sample.lpak"));
    expect_ok(larder_write(game.context, beside_the_program, pack.data, pack.size, &game.error));
    assert_int_equal(first_program(), 0);
    expect_holds(printed, "Welcome");

    expect_ok(larder_remove(game.context, beside_the_program, &game.error));
    assert_int_equal(first_program(), 1);
    expect_holds(printed, "game.lpak");
}

TEST(rules_and_finding)
{
    mount_the_sample();
    texture logo = {0};
    set_resolutions(LIST("hd", "sd"));
    assert_int_equal(update_texture(game.context, "title.png", &logo), LARDER_OK);
    assert_int_equal(logo.scale, 1);

    fault_arm(&game.heap.fault, 0, false);
    assert_int_equal(update_texture(game.context, "./ui\\logo.png", &logo), LARDER_OK);
    assert_int_equal(game.heap.fault.calls, 0);

    set_resolutions(LIST("sd"));
    assert_int_equal(update_texture(game.context, "title.png", &logo), LARDER_OK);
    assert_int_equal(logo.scale, 2);
    assert_memory_equal(logo.png.data, "\x89PNG", 4);
    larder_free(game.context, logo.png.data);
}

TEST(saves)
{
    larder_bytes save = {0};
    expect_ok(save_and_load(game.context, &save, &game.error));
    assert_string_equal(save.data, "4200");
    larder_free(game.context, save.data);
}

TEST(threads_and_lifetimes)
{
    mount_the_sample();
    larder_stream *const sound = open_sound(game.context, "click.wav");
    assert_true(larder_stream_size(sound) == asset_named("click.wav").size);
    larder_stream_close(sound);
    assert_null(open_sound(game.context, "missing.wav"));
}
