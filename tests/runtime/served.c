/* Serves files to the game in each way. */
#include "served.h"

#include "support/memory_reader.h"

void packed_and_loose(larder_strings paths, void (*check)(void))
{
    reopen_game();
    mount_files("root", paths);
    check();

    reopen_game();
    put_files("root", paths);
    check();

    /* The same directory, now as a layer. */
    reopen_game();
    set_live(LARDER_LIVE_OFF);
    mount_path(scratch_path("root"));
    check();
}

larder_bytes game_file(const char *name)
{
    return file_bytes(fixture_path(text_of("game/%s", name)));
}

void for_each_game_file(file_check check)
{
    static const char *const names[] = {"empty.txt", "tiny.bin",  "text.txt", "twin/text.txt",
                                        "noise.bin", "mixed.bin", "kept.raw", "sounds/click.ogg"};
    for (size_t i = 0; i < LARDER_COUNT(names); i++) {
        check(names[i], game_file(names[i]));
    }
}

static void reopen_over_the_game(larder_live live)
{
    game.options.root = fixture_path("game");
    reopen_game();
    set_live(live);
}

larder_layer mount_game(void)
{
    reopen_over_the_game(LARDER_LIVE_OFF);
    return mount_fixture("game.lpak");
}

void for_each_game_file_served_each_way(file_check check)
{
    mount_game();
    for_each_game_file(check);

    reopen_over_the_game(LARDER_LIVE_OFF);
    expect_ok(larder_mount(game.context, fixture_path("game.lpak"),
                           &(larder_mount_options){.map = true}, NULL, &game.error));
    for_each_game_file(check);

    memory_reader *pack = scratch_memory(sizeof *pack);
    pack->bytes = file_bytes(fixture_path("game.lpak"));
    reopen_over_the_game(LARDER_LIVE_OFF);
    expect_ok(larder_mount_memory(game.context, pack->bytes.data, pack->bytes.size, NULL, NULL,
                                  &game.error));
    for_each_game_file(check);

    const larder_reader reader = reader_of(pack);
    reopen_over_the_game(LARDER_LIVE_OFF);
    expect_ok(larder_mount_reader(game.context, &reader, NULL, NULL, &game.error));
    for_each_game_file(check);

    game.options.skip_checks = true;
    mount_game();
    for_each_game_file(check);

    reopen_over_the_game(LARDER_LIVE_LAST);
    for_each_game_file(check);
}
