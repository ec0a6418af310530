/* A mounted pack or patch that is replaced by renaming, as by `larder pack`, or written over. */
#include "frames.h"

#include <stdio.h>

#ifdef WITH_CRYPTO
#include "support/keys.h"
#endif
#ifdef WITH_ZIP
#include "support/zip_builder.h"

#include <larder/zip.h>
#endif

static void replace_with(const char *name, larder_bytes pack)
{
    save_by_renaming(name, pack.data, pack.size);
}

static larder_bytes committed(const char *name)
{
    return file_bytes(fixture_path(text_of("format-1/%s.lpak", name)));
}

static larder_bytes pack_named(const char *place, larder_strings paths)
{
    return pack_of(&(pack_recipe){.place = place, .paths = paths, .resolutions = LIST("hd")});
}

TEST(a_new_pack_keeps_its_place_and_tells_only_what_differs)
{
    replace_with("root/game.lpak", pack_named("v1", LIST("same", "gone", "logo", "hidden")));
    const larder_layer layer = mount_path("game.lpak");
    mount_files("mod", LIST("hidden"));
    start_watching();
    const larder_strings names = LIST("same", "gone", "logo", "hidden", "added");
    for (size_t i = 0; i < names.count; i++) {
        (void)larder_exists(game.context, names.items[i], NULL);
    }
    replace_with("root/game.lpak",
                 pack_named("v1", LIST("same", "logo", "hd/logo", "added", "unasked")));
    expect_told("added|gone|logo");
    expect_finds("logo", "v1:hd/logo");
    assert_int_equal(asset_named("same").layer, layer);

    replace_with("root/game.lpak", pack_named("v2", LIST("same", "hidden")));
    expect_told("added|hd/logo|same");
    expect_finds("hidden", "mod:hidden");
}

#if defined(WITH_ZIP) && !defined(_WIN32)
static void write_zip_in_place(const char *place)
{
    const larder_bytes zip = build_zip(&(pack_recipe){.place = place, .paths = LIST("a")});
    put_directory("root");
    FILE *const file = fopen(scratch_path("root/mod.zip"), "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(scratch_adopt(zip.data), 1, zip.size, file), zip.size);
    assert_int_equal(fclose(file), 0);
}

/* Until it is mounted again, its files cannot be read, and so cannot be compared. */
TEST(a_zip_that_is_written_over_is_told_even_before_the_first_poll)
{
    write_zip_in_place("v1");
    larder_accept_zips(game.context);
    mount_path("mod.zip");
    start_watching();
    expect_text("a", "v1:a");
    write_zip_in_place("second");
    expect_told("a");
    expect_text("a", "second:a");
}
#endif

TEST(a_damaged_or_missing_replacement_leaves_the_old_pack)
{
    replace_with("root/game.lpak", pack_named("v1", LIST("a")));
    mount_path("game.lpak");
    put_text("root/b", "first");
    start_watching();
    expect_finds("a", "v1:a");
    expect_text("b", "first");

    const larder_bytes next = pack_named("v2", LIST("a"));
    replace_with("root/game.lpak", (larder_bytes){next.data, next.size - 30});
    put_text("root/b", "edited");
    path_log told = {0};
    assert_int_equal(failures_in_a_second(&told), 1);
    expect_message("game.lpak");
    assert_string_equal(logged_paths(&told), "b");
    expect_told("");

    delete_tree("root/game.lpak");
    expect_told("");
    expect_finds("a", "v1:a");
    replace_with("root/game.lpak", next);
    expect_told("a");
}

TEST(a_patch_stays_on_the_same_base_and_goes_with_another)
{
    replace_with("root/game.lpak", committed("plain"));
    replace_with("root/update.lpak", committed("plain.patch"));
    mount_path("game.lpak");
    mount_path("update.lpak");
    start_watching();
    expect_finds("added.txt", "new:added.txt");
    replace_with("root/game.lpak", committed("plain"));
    replace_with("root/update.lpak", committed("plain.patch"));
    expect_told("");

    replace_with("root/update.lpak", pack_named("no patch", LIST("added.txt")));
    path_log told = {0};
    assert_int_equal(failures_in_a_second(&told), 1);
    expect_message("update.lpak");
    expect_finds("added.txt", "new:added.txt");

    replace_with("root/game.lpak", pack_named("v2", LIST("other")));
    expect_told("added.txt");
    expect_misses("added.txt");
}

static void write_over(const char *name, larder_bytes pack)
{
    FILE *const file = fopen(scratch_path(name), "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(pack.data, 1, pack.size, file), pack.size);
    assert_int_equal(fclose(file), 0);
}

TEST(a_pack_that_is_written_over_is_mounted_again_when_it_has_settled)
{
    write_over("root/game.lpak", pack_named("v1", LIST("a", "gone")));
    mount_path("game.lpak");
    start_watching();
    expect_finds("a", "v1:a");
    expect_finds("gone", "v1:gone");

    const larder_bytes next = pack_named("v2", LIST("a"));
    for (size_t size = 0; size < next.size; size += next.size / 4) {
        write_over("root/game.lpak", (larder_bytes){next.data, size});
        assert_string_equal(told_within(100), "");
    }
    write_over("root/game.lpak", next);
    expect_told("a|gone");
    expect_finds("a", "v2:a");

    write_over("root/game.lpak", pack_named("v3", LIST("a"))); /* of the same size */
    expect_told("a");
    expect_finds("a", "v3:a");
}

TEST(a_base_that_is_written_over_with_the_same_files_keeps_its_patch)
{
    write_over("root/game.lpak", committed("plain"));
    write_over("root/update.lpak", committed("plain.patch"));
    mount_path("game.lpak");
    mount_path("update.lpak");
    start_watching();
    expect_finds("added.txt", "new:added.txt");
    write_over("root/game.lpak", committed("signed")); /* which lays them out otherwise */
    expect_told("");
    expect_finds("added.txt", "new:added.txt");
    expect_finds("kept.raw", "old:kept.raw");
}

TEST(a_loose_file_of_a_pack_is_followed_on_disk)
{
    put_text("root/sound.ogg", "loose");
    mount_fixture("format-1/plain.lpak");
    start_watching();
    expect_text("sound.ogg", "loose");
    put_text("root/sound.ogg", "a longer take");
    expect_told("sound.ogg");
    assert_int_equal(asset_named("sound.ogg").size, 13);
    expect_text("sound.ogg", "a longer take");
}

#ifdef WITH_CRYPTO
TEST(an_untrusted_replacement_leaves_the_old_pack)
{
    use_keys("format-1/test-only.public", NULL);
    replace_with("root/game.lpak", committed("signed"));
    mount_path("game.lpak");
    start_watching();
    expect_finds("kept.raw", "old:kept.raw");

    replace_with("root/game.lpak", pack_named("unsigned", LIST("kept.raw")));
    path_log told = {0};
    assert_int_equal(failures_in_a_second(&told), 1);
    assert_int_equal(game.error.status, LARDER_UNTRUSTED);
    assert_int_equal(told.count, 0);
    expect_finds("kept.raw", "old:kept.raw");
    use_keys(NULL, NULL);
}
#endif
