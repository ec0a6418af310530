/* The archiver, through PhysicsFS's own calls. */
#include "support/suite.h"

#include <larder/physfs.h>

#include <physfs.h>
#include <pthread.h>

static void start_physfs(void)
{
    assert_true(PHYSFS_init(NULL));
    assert_true(larder_physfs_register());
}

static void start_with(const char *pack, const char *mount_point)
{
    start_physfs();
    assert_true(PHYSFS_mount(fixture_path(pack), mount_point, 1));
}

#define expect_refused(call, code)                                                                 \
    (assert_false(call), assert_int_equal(PHYSFS_getLastErrorCode(), (code)))

static const char *text_in(const char *name)
{
    PHYSFS_File *file = PHYSFS_openRead(name);
    assert_non_null(file);
    const size_t size = (size_t)PHYSFS_fileLength(file);
    char *text = scratch_memory(size + 1);
    assert_int_equal(PHYSFS_readBytes(file, text, size + 1), size);
    assert_true(PHYSFS_eof(file));
    assert_true(PHYSFS_close(file));
    return text;
}

static const char *entries_of(const char *directory)
{
    char **names = PHYSFS_enumerateFiles(directory);
    assert_non_null(names);
    size_t count = 0;
    while (names[count]) {
        count++;
    }
    const char *text = joined((larder_strings){(const char *const *)names, count});
    PHYSFS_freeList(names);
    return text;
}

TEST(a_pack_is_a_tree_under_its_mount_point)
{
    start_with("plain.lpak", "data");
    assert_string_equal(text_in("data/res/ui/b.png"), "pack:res/ui/b.png");
    assert_string_equal(text_in("/data/empty.txt"), "");
    assert_string_equal(entries_of("data/res"), "a.png|font.fnt|sheet.plist|ui");
    assert_string_equal(entries_of("data/absent"), "");
    expect_holds(entries_of("data"), "a.png|empty.txt|list.plist");
    expect_refused(PHYSFS_openRead("data/absent.png"), PHYSFS_ERR_NOT_FOUND);
    assert_null(PHYSFS_openRead("data/res"));

    PHYSFS_Stat description;
    assert_true(PHYSFS_stat("data/music.bin", &description));
    assert_int_equal(description.filesize, 700000);
    assert_int_equal(description.filetype, PHYSFS_FILETYPE_REGULAR);
    assert_true(PHYSFS_stat("data/res/ui", &description));
    assert_int_equal(description.filetype, PHYSFS_FILETYPE_DIRECTORY);
    assert_false(PHYSFS_exists("data/larder.index"));
    assert_true(PHYSFS_deinit());
}

TEST(the_rules_of_a_pack_apply_and_its_loose_files_lie_beside_it)
{
    const larder_bytes pack = file_bytes(fixture_path("game.lpak"));
    put_bytes("data/game.lpak", pack.data, pack.size);
    put_text("data/sounds/loose.ogg", "pack:sounds/loose.ogg");
    start_physfs();
    assert_true(PHYSFS_mount(strstr(scratch_path("data/game.lpak"), "scratch/"), NULL, 1));
    assert_string_equal(text_in("ui/b.png"), "pack:res/ui/hd/b.png");
    assert_string_equal(text_in("sounds/loose.ogg"), "pack:sounds/loose.ogg");
    assert_true(PHYSFS_deinit());
}

/* PHYSFS_mountMemory takes the same way in, but PhysicsFS 3.0 leaks in it with any archiver. */
TEST(a_pack_mounts_from_inside_another_archive)
{
    start_with("", "all");
    assert_true(PHYSFS_mountHandle(PHYSFS_openRead("all/plain.lpak"), "inner.lpak", "inner", 1));
    assert_string_equal(text_in("inner/a.png"), "pack:a.png");
    assert_true(PHYSFS_unmount("inner.lpak"));
    assert_true(PHYSFS_deinit());
}

TEST(a_context_mounts_with_its_patch)
{
    mount_fixture("game.lpak");
    mount_fixture("patch.lpak");
    start_physfs();
    assert_true(larder_physfs_mount(game.context, "assets", NULL, 1));
    expect_refused(larder_physfs_mount(game.context, "assets", NULL, 1), PHYSFS_ERR_DUPLICATE);
    assert_string_equal(text_in("a.png"), "patch:res/a.png");
    assert_true(PHYSFS_deinit());
    expect_finds("a.png", "patch:res/a.png");
    assert_false(larder_physfs_mount(game.context, "assets", NULL, 1));
}

static PHYSFS_EnumerateCallbackResult answer_once(void *answer, const char *directory,
                                                  const char *name)
{
    (void)directory;
    assert_string_equal(name, "a.png");
    return *(PHYSFS_EnumerateCallbackResult *)answer;
}

TEST(a_callback_can_stop_a_listing)
{
    start_with("plain.lpak", NULL);
    PHYSFS_EnumerateCallbackResult answer = PHYSFS_ENUM_STOP;
    assert_true(PHYSFS_enumerate("res", answer_once, &answer));
    answer = PHYSFS_ENUM_ERROR;
    expect_refused(PHYSFS_enumerate("res", answer_once, &answer), PHYSFS_ERR_APP_CALLBACK);
    assert_true(PHYSFS_deinit());
}

TEST(failures_have_their_codes)
{
    start_with("damaged.lpak", NULL);
    PHYSFS_File *file = PHYSFS_openRead("noise.bin");
    char byte;
    assert_int_equal(PHYSFS_readBytes(file, &byte, 1), -1);
    assert_int_equal(PHYSFS_getLastErrorCode(), PHYSFS_ERR_CORRUPT);
    expect_refused(PHYSFS_seek(file, 4097), PHYSFS_ERR_PAST_EOF);
    PHYSFS_close(file);

    put_text("text.lpak", repeated("not a pack", 100));
    expect_refused(PHYSFS_mount(scratch_path("text.lpak"), NULL, 1), PHYSFS_ERR_UNSUPPORTED);
    expect_refused(PHYSFS_mount(fixture_path("patch.lpak"), NULL, 1), PHYSFS_ERR_UNSUPPORTED);
    assert_true(PHYSFS_deinit());
}

/* Gives `music` back if every stretch that it reads matches it. */
static void *read_about(void *music)
{
    PHYSFS_File *file = PHYSFS_openRead("music.bin");
    bool same = file != NULL;
    for (size_t i = 0; same && i < 40; i++) {
        const size_t offset = i * 270001 % 699000;
        char bytes[1000];
        same = PHYSFS_seek(file, offset) && PHYSFS_readBytes(file, bytes, 1000) == 1000 &&
               PHYSFS_tell(file) == (PHYSFS_sint64)offset + 1000 &&
               memcmp(bytes, (char *)music + offset, 1000) == 0;
    }
    PHYSFS_close(file);
    return same ? music : NULL;
}

TEST(files_are_read_on_many_threads_at_once)
{
    char *music = file_bytes(fixture_path("game/music.bin")).data;
    start_with("plain.lpak", NULL);
    pthread_t threads[4];
    for (size_t i = 0; i < LARDER_COUNT(threads); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, read_about, music), 0);
    }
    for (size_t i = 0; i < LARDER_COUNT(threads); i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_ptr_equal(result, music);
    }
    assert_true(PHYSFS_deinit());
}
