/* The folder and the state directory in tests/packs/update-1, which version 1.1.0 wrote. They must
 * work for ever, and no damage to them may do harm. */
#include "player.h"

#include "runtime/update/manifest.h"
#include "support/keys.h"

#include <time.h>

#define KEPT "../kept/update-1/"

static void put_kept(const char *kept, const char *name)
{
    put_fixture(name, text_of(KEPT "%s", kept));
}

static void new_trusting_player(void)
{
    new_player(1, KEPT "site");
    use_keys("../kept/test-only.public", NULL);
    put_kept("game.lpak", "root/game.lpak");
    player.options.channel = "pantry";
}

static void end_trusting_player(void)
{
    end_player();
    use_keys(NULL, NULL);
}

static void put_kept_state(void)
{
    const larder_bytes list = file_bytes(fixture_path(KEPT "state.txt"));
    for (char *name = strtok(list.data, "\r\n"); name != NULL; name = strtok(NULL, "\r\n")) {
        put_kept(text_of("state/%s", name), text_of("saves/updates/%s", name));
    }
}

TEST(the_kept_state_mounts_and_the_kept_folder_updates_it)
{
    new_trusting_player();
    put_kept_state();
    start_player();
    expect_text("release.txt", "2");
    assert_int_equal(player.progress.running, 2);
    update_from(KEPT "site");
    expect_text("release.txt", "3");
    assert_false(player.progress.whole_pack);
    end_trusting_player();
}

TEST(a_damaged_ledger_gives_the_base)
{
    new_trusting_player();
    const larder_bytes ledger = file_bytes(fixture_path(KEPT "state/ledger"));
    for (size_t i = 0; i < ledger.size; i += 3) {
        put_kept_state();
        ledger.data[i] ^= 0x10;
        put_bytes("saves/updates/ledger", ledger.data, i % 2 == 0 ? ledger.size : i);
        ledger.data[i] ^= 0x10;
        start_player();
        expect_text("release.txt", "1");
        quit_player();
    }
    end_trusting_player();
}

static larder_status decode(const uint8_t *bytes, size_t size, const larder_keyring *keyring)
{
    uint8_t *const exact = malloc(size + (size == 0)); /* so that a sanitizer sees a read past it */
    assert_non_null(exact);
    larder_manifest manifest;
    const larder_status status = larder_manifest_decode(memcpy(exact, bytes, size), size,
                                                        "manifest", keyring, &manifest, NULL);
    free(exact);
    return status;
}

TEST(every_change_to_the_manifest_is_refused)
{
    use_keys("../kept/test-only.public", NULL);
    const larder_bytes kept = file_bytes(fixture_path(KEPT "site/manifest.lman"));
    uint8_t *const bytes = scratch_memory(kept.size);
    assert_int_equal(decode(memcpy(bytes, kept.data, kept.size), kept.size, game.options.keyring),
                     LARDER_OK);
    for (size_t i = 0; i < kept.size; i++) {
        assert_int_not_equal(decode(memcpy(bytes, kept.data, kept.size), i, NULL), LARDER_OK);
        bytes[i] ^= (uint8_t)(1U << i % 8);
        assert_int_not_equal(decode(bytes, kept.size, NULL), LARDER_OK);

        /* A forger mends the hash. */
        uint8_t signature[LARDER_SIGNATURE_SIZE];
        memcpy(signature, bytes + kept.size - LARDER_MANIFEST_END, sizeof signature);
        larder_manifest_finish(bytes, kept.size, signature);
        if (memcmp(bytes, kept.data, kept.size) != 0) {
            assert_int_not_equal(decode(bytes, kept.size, game.options.keyring), LARDER_OK);
        }
    }
    use_keys(NULL, NULL);
}

static void put_manifest(const larder_manifest *manifest, const larder_step *steps)
{
    const size_t size = larder_manifest_size(manifest->step_count);
    uint8_t *const bytes = scratch_memory(size);
    larder_manifest_encode(manifest, steps, bytes);
    larder_manifest_finish(bytes, size, NULL);
    put_bytes("site/manifest.lman", bytes, size);
}

TEST(an_expired_manifest_is_refused)
{
    new_player(1, "site-1");
    host_folder(scratch_path("site"));
    start_player();
    larder_manifest manifest = {.release = 2, .expires = (uint64_t)time(NULL) - 10, .pack.size = 9};
    put_manifest(&manifest, NULL);
    assert_int_equal(check_now(), LARDER_UPDATE_FAILED);
    expect_message("has expired");
    manifest.expires += 3600;
    put_manifest(&manifest, NULL);
    assert_int_equal(check_now(), LARDER_UPDATE_AVAILABLE);
    end_player();
}

/* As if a forger had made other files with the hashes that the manifest gives. */
TEST(files_of_another_release_are_refused)
{
    new_player(1, "site-2");
    const larder_bytes bytes = file_bytes(fixture_path("site-2/manifest.lman"));
    larder_manifest manifest;
    expect_ok(larder_manifest_decode((const uint8_t *)bytes.data, bytes.size, NULL, NULL, &manifest,
                                     &game.error));
    const larder_step step = larder_manifest_step(&manifest, 1);
    const larder_published files[] = {manifest.pack, manifest.loose, step.delta};
    for (size_t i = 0; i < LARDER_COUNT(files); i++) {
        char name[LARDER_PUBLISHED_NAME_SIZE];
        larder_published_name(&files[i], LARDER_PUBLISHED_PACK, name);
        put_fixture(text_of("site/%s", name), text_of("site-2/%s", name));
    }
    manifest.id.bytes[0] ^= 1;
    manifest.step_count = 1;
    put_manifest(&manifest, &step);

    host_folder(scratch_path("site"));
    start_player();
    assert_int_equal(download_now(), LARDER_UPDATE_AVAILABLE);
    assert_int_equal(download_now(), LARDER_UPDATE_FAILED);
    expect_message("is not the release that the manifest names");
    restart_player();
    assert_int_equal(release_in_use(), 1);
    end_player();
}
