/* SDL2's and SDL3's streams, through SDL's own calls. */
#include "support/reclaiming.h"
#include "support/suite.h"

#ifdef TEST_SDL3
#include <larder/sdl3.h>
typedef SDL_IOStream sdl_stream;
#define open_stream larder_sdl3_open
#define read_bytes SDL_ReadIO
#define write_bytes SDL_WriteIO
#define seek_to(stream, offset, whence) SDL_SeekIO(stream, offset, SDL_IO_SEEK_##whence)
#define size_of SDL_GetIOSize
#define close_stream SDL_CloseIO
#define load_file SDL_LoadFile_IO
#else
#include <larder/sdl2.h>
typedef SDL_RWops sdl_stream;
#define open_stream larder_sdl2_open
#define read_bytes(stream, buffer, size) SDL_RWread(stream, buffer, 1, size)
#define write_bytes(stream, buffer, size) SDL_RWwrite(stream, buffer, 1, size)
#define seek_to(stream, offset, whence) SDL_RWseek(stream, offset, RW_SEEK_##whence)
#define size_of SDL_RWsize
#define close_stream SDL_RWclose
#define load_file SDL_LoadFile_RW
#endif

static sdl_stream *opened(const char *pack, const char *name)
{
    mount_fixture(pack);
    sdl_stream *stream = open_stream(game.context, name);
    assert_non_null(stream);
    return stream;
}

TEST(loads_a_whole_file_and_closes_it)
{
    const larder_bytes expected = file_bytes(fixture_path("game/music.bin"));
    size_t size = 0;
    void *loaded = load_file(opened("game.lpak", "music.bin"), &size, true);
    assert_int_equal(size, expected.size);
    assert_memory_equal(loaded, expected.data, size);
    SDL_free(loaded);
}

TEST(seeks_from_each_end_and_from_where_it_is)
{
    const larder_bytes expected = file_bytes(fixture_path("game/music.bin"));
    sdl_stream *stream = opened("game.lpak", "music.bin");
    char bytes[16];
    assert_int_equal(size_of(stream), expected.size);
    assert_int_equal(seek_to(stream, 500000, SET), 500000);
    assert_int_equal(seek_to(stream, -400000, CUR), 100000);
    assert_int_equal(read_bytes(stream, bytes, sizeof bytes), sizeof bytes);
    assert_memory_equal(bytes, expected.data + 100000, sizeof bytes);

    assert_int_equal(seek_to(stream, -5, END), expected.size - 5);
    assert_int_equal(read_bytes(stream, bytes, sizeof bytes), 5);
    assert_int_equal(read_bytes(stream, bytes, sizeof bytes), 0);
#ifdef TEST_SDL3
    assert_int_equal(SDL_GetIOStatus(stream), SDL_IO_STATUS_EOF);
#endif
    assert_int_equal(seek_to(stream, -1, SET), -1);
    assert_int_equal(write_bytes(stream, bytes, 1), 0);
    close_stream(stream);
}

#ifndef TEST_SDL3
TEST(counts_whole_objects)
{
    sdl_stream *stream = opened("game.lpak", "a.png"); /* "pack:res/a.png" */
    char bytes[16];
    assert_int_equal(SDL_RWread(stream, bytes, 0, 4), 0);
    assert_int_equal(SDL_RWread(stream, bytes, 4, 4), 3);
    assert_int_equal(SDL_RWseek(stream, 0, 7), -1);
    close_stream(stream);
}
#endif

TEST(a_miss_and_damage_reach_sdl_s_error)
{
    assert_null(open_stream(game.context, "100%s.png"));
    expect_holds(SDL_GetError(), "100%s.png");

    sdl_stream *stream = opened("damaged.lpak", "noise.bin");
    char byte;
    assert_int_equal(read_bytes(stream, &byte, 1), 0);
    expect_holds(SDL_GetError(), "noise.bin");
#ifdef TEST_SDL3
    assert_int_equal(SDL_GetIOStatus(stream), SDL_IO_STATUS_ERROR);
#endif
    close_stream(stream);
}

TEST(a_reclaim_beside_the_opening_does_no_harm)
{
    mount_replaceable(&(pack_recipe){.place = "pack", .paths = LIST("a.png")});
    reclaim_after_each_lookup();
    char *const loaded = load_file(open_stream(game.context, "a.png"), NULL, true);
    assert_string_equal(loaded, "pack:a.png");
    SDL_free(loaded);
}
