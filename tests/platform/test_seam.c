/* What the seam promises on every platform. */
#include "seam.h"

#include "common/hash.h"

#include <unistd.h>

#if defined(__EMSCRIPTEN__)
enum { MAPS_FILES = false };
#else
enum { MAPS_FILES = true };
#endif

static larder_os_file opened(const char *name)
{
    larder_os_file file = {0};
    expect_ok(larder_os_open(scratch_path(name), &file, &game.error));
    return file;
}

static larder_os_info info_of(const char *name)
{
    larder_os_info info = {0};
    expect_ok(larder_os_stat(scratch_path(name), &info, &game.error));
    return info;
}

TEST(files_and_directories_are_told_apart)
{
    put_text("root/用户 é/a.txt", "12345");
    put_text("root/empty", "");
    assert_int_equal(info_of("root/用户 é/a.txt").kind, LARDER_FILE);
    assert_int_equal(info_of("root/用户 é/a.txt").size, 5);
    assert_int_equal(info_of("root/用户 é").kind, LARDER_DIRECTORY);
    assert_true(info_of("root/").inode == info_of("root").inode);
    assert_true(info_of("root/用户 é").inode != info_of("root").inode);
    expect_on_disk("root", "empty|用户 é/");
    expect_status(open_status("root"), LARDER_NOT_FOUND);
}

TEST(what_cannot_name_a_file_is_not_found)
{
    put_text("root/file", "text");
    const char *const names[] = {"absent",           "absent/file", "root/file/below",
                                 "root/fil?",        "root/file.",  "root/file ",
                                 "root/file::$DATA", "root/nul",    repeated("n", 300)};
    for (size_t i = 0; i < LARDER_COUNT(names); i++) {
        expect_status(stat_status(names[i]), LARDER_NOT_FOUND);
        expect_status(open_status(names[i]), LARDER_NOT_FOUND);
        expect_message(names[i]);
    }
    expect_status(larder_os_list(scratch_path("absent"), log_entry, NULL, &game.error),
                  LARDER_NOT_FOUND);
    expect_status(larder_os_list(scratch_path("root/file"), log_entry, NULL, &game.error),
                  LARDER_NOT_FOUND);
}

static larder_status refuse_entry(void *calls, const char *name, larder_kind kind)
{
    (void)name;
    (void)kind;
    ++*(int *)calls;
    return LARDER_NOT_FOUND;
}

TEST(a_listing_stops_when_it_is_refused)
{
    put_files("root", LIST("a", "b", "c"));
    int calls = 0;
    assert_int_equal(larder_os_list(scratch_path("root"), refuse_entry, &calls, NULL),
                     LARDER_NOT_FOUND);
    assert_int_equal(calls, 1);
}

TEST(a_name_as_it_is_on_disk_is_well_spelled)
{
    put_files("root", LIST("UI/Logo.png", "1/2", "音/é"));
    expect_ok(spelling_status("root/UI/Logo.png"));
    expect_ok(spelling_status("root/UI/"));
    expect_ok(spelling_status("root/1/2"));
    expect_ok(spelling_status("root/音/é"));
}

TEST(a_read_past_the_end_is_truncated)
{
    put_text("file", "0123456789");
    const larder_os_file file = opened("file");
    char text[5] = "";
    larder_os_read_ahead(&file, 2, 8);
    expect_ok(larder_os_read(&file, "label", 6, text, 4, &game.error));
    assert_string_equal(text, "6789");
    expect_status(larder_os_read(&file, "label", 7, text, 4, &game.error), LARDER_TRUNCATED);
    expect_status(larder_os_read(&file, "label", 99, text, 4, &game.error), LARDER_TRUNCATED);
    expect_message("label");
    larder_os_close(&file);
}

TEST(a_descriptor_outlives_the_one_it_came_from)
{
    put_text("file", "0123456789");
    larder_os_file file = opened("file");
    int descriptor = -1;
    expect_ok(larder_os_share(&file, "label", &descriptor, &game.error));
    larder_os_close(&file);
    expect_ok(larder_os_adopt(descriptor, "label", &file, &game.error));

    char text[4] = "";
    expect_ok(larder_os_read(&file, "label", 5, text, 3, &game.error));
    assert_int_equal(read(descriptor, text, 3), 3);
    assert_string_equal(text, "012"); /* reading by offset left its position alone */
    assert_int_equal(close(descriptor), 0);
    expect_ok(larder_os_read(&file, "label", 7, text, 3, &game.error));
    assert_string_equal(text, "789");
    larder_os_close(&file);
    expect_status(larder_os_adopt(-1, "label", &file, &game.error), LARDER_IO_ERROR);
}

TEST(any_offset_can_be_mapped)
{
    enum { SIZE = 70000 };
    uint8_t *bytes = scratch_memory(SIZE);
    for (size_t i = 0; i < SIZE; i++) {
        bytes[i] = (uint8_t)(i % 251);
    }
    put_bytes("file", bytes, SIZE);
    const larder_os_file file = opened("file");
    const size_t offsets[] = {0, 1, 4096, 4100, 16384, 20480, 65536, SIZE - 1};
    larder_os_mapping mapping = {0};
    for (size_t i = 0; i < LARDER_COUNT(offsets); i++) {
        assert_int_equal(larder_os_map(&file, offsets[i], SIZE - offsets[i], &mapping), MAPS_FILES);
        if (MAPS_FILES) {
            assert_memory_equal(mapping.data, bytes + offsets[i], SIZE - offsets[i]);
            larder_os_unmap(&mapping);
        }
    }
    assert_false(larder_os_map(&file, 1, SIZE, &mapping));
    assert_false(larder_os_map(&file, 0, 0, &mapping));
    larder_os_close(&file);
}

/* Writes a pack whose one file lies at `offset`, behind a hole that takes no room on the disk. */
static void put_sparse_pack(const char *name, uint64_t offset, const char *text)
{
    const uint32_t size = (uint32_t)strlen(text);
    const larder_file file = {.path = "far",
                              .path_length = 3,
                              .size = size,
                              .content = content_hash_of(text, size),
                              .block_count = 1};
    const larder_block block = {
        .offset = offset, .hash = larder_hash64(text, size), .stored_size = size, .size = size};
    const larder_index_plan plan = {
        .files = &file, .file_count = 1, .blocks = &block, .block_count = 1};
    uint8_t *index = NULL;
    size_t index_size = 0;
    expect_ok(larder_index_build(&plan, &game.allocator, name, &index, &index_size, &game.error));
    uint8_t trailer[LARDER_TRAILER_SIZE];
    larder_trailer_encode(&(larder_trailer){.index_offset = offset + size,
                                            .index_size = index_size,
                                            .index_hash = larder_hash64(index, index_size)},
                          trailer);

    larder_os_draft draft;
    begin_draft(&draft, name, 0, "");
    draft.file.size = offset;
    expect_ok(larder_os_draft_write(&draft, text, size, &game.error));
    expect_ok(larder_os_draft_write(&draft, index, index_size, &game.error));
    expect_ok(larder_os_draft_write(&draft, trailer, sizeof trailer, &game.error));
    const char zip_end[22] = "PK\5\6";
    expect_ok(larder_os_draft_write(&draft, zip_end, sizeof zip_end, &game.error));
    expect_ok(larder_os_draft_commit(&draft, &game.error));
    larder_free(game.context, index);
}

TEST(a_pack_too_large_to_map_is_read)
{
#if defined(__EMSCRIPTEN__)
    const uint64_t offset = (UINT64_C(3) << 29) + 3; /* its file offsets have 32 bits */
#else
    const uint64_t offset = (UINT64_C(5) << 30) + 3;
#endif
    put_sparse_pack("root/large.lpak", offset, "past the hole");
    assert_true(info_of("root/large.lpak").size > offset);
    mount_path("large.lpak");
    expect_text("far", "past the hole");

    const larder_asset asset = asset_named("far");
    const void *view = NULL;
    expect_status(larder_view(game.context, &asset, &view, &game.error),
                  sizeof(void *) > 4 ? LARDER_OK : LARDER_NOT_RAW);
    larder_range range = {0};
    expect_ok(larder_open_range(game.context, &asset, &range, &game.error));
    assert_true(range.offset == offset);
    assert_int_equal(close(range.descriptor), 0);
}

TEST(directories_are_made_with_those_above)
{
    expect_ok(larder_os_make_directories(scratch_path("root/a/b/c/"), &game.error));
    expect_ok(larder_os_make_directories(scratch_path("root/a/b"), &game.error));
    expect_on_disk("root/a/b", "c/");
    put_text("root/file", "text");
    expect_status(larder_os_make_directories(scratch_path("root/file"), &game.error),
                  LARDER_IO_ERROR);
    expect_status(larder_os_make_directories(scratch_path("root/file/below"), &game.error),
                  LARDER_IO_ERROR);
    expect_file("root/file", "text");
}

static larder_status rename_status(const char *from, const char *to)
{
    return larder_os_rename(scratch_path(from), scratch_path(to), &game.error);
}

TEST(a_rename_replaces_a_file_but_not_a_directory)
{
    put_files("root", LIST("a", "b/old", "c/kept"));
    expect_ok(rename_status("root/a", "root/b/old"));
    expect_ok(rename_status("root/b", "root/moved"));
    expect_file("root/moved/old", "root:a");
    expect_status(rename_status("root/moved/old", "root/c"), LARDER_IO_ERROR);
    expect_status(rename_status("root/absent", "root/a"), LARDER_NOT_FOUND);
    expect_message("root/absent");
    expect_on_disk("root", "c/|moved/");
}

TEST(only_a_tree_removal_removes_directories)
{
    put_files("root", LIST("file", "tree/a", "tree/b/c/d", "tree/b/e"));
    put_directory("root/empty");
    expect_status(larder_os_remove(scratch_path("root/empty"), &game.error), LARDER_IO_ERROR);
    expect_ok(larder_os_remove(scratch_path("root/file"), &game.error));
    expect_status(larder_os_remove(scratch_path("root/file"), &game.error), LARDER_NOT_FOUND);
    expect_ok(larder_os_remove_tree(scratch_path("root/tree/"), &game.error));
    expect_status(larder_os_remove_tree(scratch_path("root/tree"), &game.error), LARDER_NOT_FOUND);
    expect_on_disk("root", "empty/");
}
