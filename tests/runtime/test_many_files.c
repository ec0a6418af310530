/* The limit on files in a pack, just under and just over. */
#include "support/suite.h"

TEST(a_pack_may_have_four_million_files)
{
    const size_t count = LARDER_MAX_FILES + 1;
    const larder_file *files = numbered_files(count);

    larder_bytes pack = {0};
    larder_index_plan plan = {.files = files, .file_count = count};
    expect_status(build_pack_from_plan(&plan, (larder_bytes){0}, &pack, &game.error),
                  LARDER_OVER_LIMIT);
    plan.file_count--;
    expect_ok(build_pack_from_plan(&plan, (larder_bytes){0}, &pack, &game.error));
    scratch_adopt(pack.data);

    game.heap.cap = game.heap.bytes + 64 * 1024;
    expect_ok(larder_mount_memory(game.context, pack.data, pack.size, NULL, NULL, &game.error));
    for (size_t i = 0; i < LARDER_MAX_FILES; i += 997) {
        assert_string_equal(asset_named(files[i].path).path, files[i].path);
    }
    expect_text("3999999", "");
    expect_misses("4000000");
}
