/* An asset of 5 GiB as the real packer stores it; see make_huge_pack.py. */
#include "support/suite.h"

#define GIB ((int64_t)1 << 30)

static void expect_at(larder_stream *stream, int64_t offset, const char *bytes, size_t size)
{
    char found[8];
    size_t count = 0;
    expect_ok(larder_stream_seek(stream, offset, LARDER_SEEK_SET, &game.error));
    expect_ok(larder_stream_read(stream, found, sizeof found, &count, &game.error));
    assert_int_equal(count, size);
    assert_memory_equal(found, bytes, size);
}

TEST(a_compressed_asset_of_five_gibibytes_streams_in_little_memory)
{
    game.heap.cap = 2 * 1024 * 1024;
    mount_fixture("../huge.lpak"); /* Another script empties that directory. */
    assert_int_equal(asset_named("huge.bin").size, 5 * GIB);
    larder_stream *stream = stream_named("huge.bin");
    expect_at(stream, 5 * GIB - 4, "\0end", 4);
    expect_at(stream, 4 * GIB - 4, "\0across\0", 8);
    expect_at(stream, 0, "start\0\0\0", 8);
    larder_stream_close(stream);
}
