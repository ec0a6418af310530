/* Remote packs that are signed and encrypted. */
#include "host.h"

#include "support/keys.h"

TEST(a_sealed_pack_is_read_and_cached)
{
    use_keys("ours.public", "ours.key");
    serve("ours-sealed.lpak");
    mount_remote();
    expect_every_file("small");
    host.refusal = LARDER_UNAVAILABLE;
    restart_game();
    expect_every_file("small");
    close_remote();
    use_keys(NULL, NULL);
}

TEST(a_forged_block_or_pack_is_refused_and_does_not_displace_the_cached_one)
{
    use_keys("ours.public", "ours.key");
    serve("ours-sealed.lpak");
    mount_remote();
    expect_file("small", "a.txt");
    host.file.data[100000] ^= 1;
    expect_status(try_load("b.bin"), LARDER_UNTRUSTED);
    close_remote();

    const char *const forgeries[] = {"small.lpak", "theirs-sealed.lpak"};
    for (size_t i = 0; i < LARDER_COUNT(forgeries); i++) {
        serve(forgeries[i]);
        expect_status(try_mount_remote(), LARDER_UNTRUSTED);
        close_remote();
    }
    host.refusal = LARDER_UNAVAILABLE;
    restart_game();
    expect_file("small", "a.txt");
    close_remote();
    use_keys(NULL, NULL);
}

TEST(blocks_that_were_cached_under_another_key_are_fetched_again)
{
    const char *const owners[] = {"ours", "theirs"};
    for (size_t i = 0; i < LARDER_COUNT(owners); i++) {
        use_keys(NULL, text_of("%s.key", owners[i]));
        serve(text_of("%s-encrypted.lpak", owners[i]));
        mount_remote();
        expect_every_file("small");
        close_remote();
    }
    use_keys(NULL, NULL);
}

TEST(a_trusted_key_makes_plain_http_safe)
{
    use_keys("ours.public", "ours.key");
    serve("ours-sealed.lpak");
    host.location = "http://host.invalid";
    mount_remote();
    expect_every_file("small");
    close_remote();
    use_keys(NULL, NULL);
}

TEST(an_unsigned_pack_does_not_take_a_signed_ones_place_unasked)
{
    use_keys(NULL, "ours.key");
    const larder_mount_options options = {.replace = mount_fixture("ours-sealed.lpak")};
    serve("v1.lpak");
    expect_ok(open_remote());
    expect_status(larder_remote_mount(remote, &options, NULL, &game.error), LARDER_UNTRUSTED);
    close_remote();
    remote_options.allow_unsigned = true;
    expect_ok(open_remote());
    expect_ok(larder_remote_mount(remote, &options, NULL, &game.error));
    close_remote();
    use_keys(NULL, NULL);
}

TEST(an_unsigned_patch_does_not_join_a_signed_base_unasked)
{
    mount_fixture("ours-signed.lpak");
    serve("unsigned.patch.lpak");
    expect_status(try_mount_remote(), LARDER_UNTRUSTED);
    expect_message("allow_unsigned");
    close_remote();
    remote_options.allow_unsigned = true;
    mount_remote();
    expect_file("other-0", "b.bin");
    close_remote();
}
