/* Runs the examples of docs/reference/runtime.md. One that no test calls is an unused function, and
 * warns. */
#include "support/suite.h"

#include <stdio.h>

static const char *printed;

#define puts(text) (printed = text_of("%s", text))
#include "guide_examples.h"
#undef puts

static void check_share(double share)
{
    assert_true(share >= 0 && share <= 1);
}

TEST(the_queue)
{
    mount_fixture("sample.lpak");
    size_t total = 0;
    expect_ok(load_level(game.context, LIST("click.wav", "absent.png", "title.png"), &total,
                         check_share, &game.error));
    assert_true(total == asset_named("click.wav").size + asset_named("title.png").size);
    expect_holds(printed, "absent.png");
}

TEST(threads_and_lifetimes)
{
    mount_fixture("sample.lpak");
    larder_stream *const sound = open_sound(game.context, "click.wav");
    assert_true(larder_stream_size(sound) == asset_named("click.wav").size);
    larder_stream_close(sound);
    assert_null(open_sound(game.context, "missing.wav"));
}
