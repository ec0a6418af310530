/* Eight threads resolve, read and stream while another changes rules and layers. Every answer must
 * be that of a state which was in force during the call. */
#include "served.h"

#include <larder/inspect.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#include <sched.h>
#endif

enum { READERS = 8, CYCLES = 40 };

typedef struct shared_state {
    atomic_size_t steps_done;
    atomic_size_t rounds;
    atomic_size_t wrong;
    atomic_size_t observed;
    atomic_bool stop;
    larder_bytes mixed;
} shared_state;

#ifdef _WIN32
typedef HANDLE thread;
typedef DWORD thread_result;
#define THREAD_CALL WINAPI
#define start_thread(handle, run, user)                                                            \
    ((*(handle) = CreateThread(NULL, 0, run, user, 0, NULL)) != NULL)
#define join_thread(handle) (WaitForSingleObject(handle, INFINITE), CloseHandle(handle))
#define yield_thread() SwitchToThread()
#else
typedef pthread_t thread;
typedef void *thread_result;
#define THREAD_CALL
#define start_thread(handle, run, user) (pthread_create(handle, NULL, run, user) == 0)
#define join_thread(handle) pthread_join(handle, NULL)
#define yield_thread() sched_yield()
#endif

/* ---- The thread that changes things ---------------------------------------------------------- */

static larder_layer base, dlc, mod;

static void apply_patch(void)
{
    mount_fixture("v2.patch.lpak");
}
static void mount_dlc(void)
{
    dlc = mount_recipe(&(pack_recipe){.place = "dlc",
                                      .paths = LIST("hd/hero.png", "sd/hero.png"),
                                      .aliases = LIST("player", "hero.png")});
}
static void prefer_sd(void)
{
    set_resolutions(LIST("sd"));
}
static void mount_mod(void)
{
    mod = mount_path(scratch_path("mod"));
}
static void save(void)
{
    expect_ok(larder_write_text(game.context, "a.sav", "", &game.error));
}
static void unmount_mod(void)
{
    unmount(mod);
}
static void prefer_hd(void)
{
    set_resolutions(LIST("hd"));
}
static void roll_back(void)
{
    expect_ok(larder_remove_patch(game.context, base, NULL, NULL, &game.error));
}
static void unmount_dlc(void)
{
    unmount(dlc);
}
static void go_live(void)
{
    set_live(LARDER_LIVE_FIRST);
}
static void refresh(void)
{
    larder_refresh(game.context);
}
static void leave_live(void)
{
    set_live(LARDER_LIVE_LAST);
}

typedef struct step {
    void (*take)(void);
    const char *player; /* what that name holds afterwards */
} step;

static const step cycle[] = {
    {apply_patch, "v1:maps/tiles.png"},
    {mount_dlc, "dlc:hd/hero.png"},
    {prefer_sd, "dlc:sd/hero.png"},
    {mount_mod, "mod:hero.png"},
    {save, "mod:hero.png"},
    {unmount_mod, "dlc:sd/hero.png"},
    {prefer_hd, "dlc:hd/hero.png"},
    {roll_back, "dlc:hd/hero.png"},
    {unmount_dlc, "v1:hero.png"},
    {go_live, "root:hero.png"},
    {refresh, "root:hero.png"},
    {leave_live, "v1:hero.png"},
};

/* ---- The readers ----------------------------------------------------------------------------- */

/* One more step than was done may have been under way. */
static bool was_in_force(const char *answer, size_t done_before, size_t done_after)
{
    for (size_t done = done_before; done <= done_after + 1; done++) {
        if (strcmp(answer, cycle[(done + LARDER_COUNT(cycle) - 1) % LARDER_COUNT(cycle)].player) ==
            0) {
            return true;
        }
    }
    return false;
}

static bool reads_the_player(shared_state *shared, bool in_a_batch)
{
    const size_t before = shared->steps_done;
    larder_asset asset;
    const larder_status status =
        in_a_batch ? larder_resolve_many(game.context, &(larder_name){"player", 6}, 1, &asset, NULL)
                   : larder_resolve(game.context, "player", &asset, NULL);
    const size_t after = shared->steps_done;
    char text[32] = "";
    return status == LARDER_OK &&
           larder_read(game.context, &asset, text, sizeof text - 1, NULL, NULL) == LARDER_OK &&
           was_in_force(text, before, after) && strcmp(strchr(text, ':') + 1, asset.path) == 0;
}

static bool streams(const shared_state *shared, size_t round)
{
    const size_t offset = round * 99991 % (shared->mixed.size - 64);
    larder_asset asset;
    larder_stream *stream = NULL;
    char piece[64];
    size_t count = 0;
    const bool right =
        larder_resolve(game.context, "mixed.bin", &asset, NULL) == LARDER_OK &&
        larder_stream_open(game.context, &asset, &stream, NULL) == LARDER_OK &&
        larder_stream_seek(stream, (int64_t)offset, LARDER_SEEK_SET, NULL) == LARDER_OK &&
        larder_stream_read(stream, piece, sizeof piece, &count, NULL) == LARDER_OK &&
        memcmp(piece, shared->mixed.data + offset, sizeof piece) == 0;
    larder_stream_close(stream);
    return right;
}

static bool loads_lists_and_extracts(void)
{
    larder_bytes text = {0};
    larder_listing maps = {0};
    larder_asset asset;
    larder_path path;
    const bool right =
        larder_load(game.context, "text.txt", &text, NULL) == LARDER_OK && text.size == 3000 &&
        larder_list(game.context, "maps", &maps, NULL) == LARDER_OK && maps.count == 2 &&
        larder_resolve(game.context, "maps/one.tmx", &asset, NULL) == LARDER_OK &&
        larder_real_path(game.context, &asset, &path, NULL) == LARDER_OK;
    larder_free(game.context, text.data);
    larder_free(game.context, maps.entries);
    return right;
}

static thread_result THREAD_CALL read_until_stopped(void *user)
{
    shared_state *shared = user;
    while (!shared->stop) {
        const size_t round = atomic_fetch_add_explicit(&shared->rounds, 1, memory_order_relaxed);
        bool right = reads_the_player(shared, round % 2);
        if (round % 16 == 0) {
            right = right && streams(shared, round) && loads_lists_and_extracts();
        }
        if (!right) {
            shared->wrong++;
        }
        yield_thread();
    }
    return 0;
}

static void count_lookup(void *user, const larder_lookup *lookup)
{
    (void)lookup;
    atomic_fetch_add_explicit(&((shared_state *)user)->observed, 1, memory_order_relaxed);
}

static void change_things(shared_state *shared)
{
    for (size_t i = 0; i < CYCLES * LARDER_COUNT(cycle); i++) {
        cycle[i % LARDER_COUNT(cycle)].take();
        shared->steps_done++;
        if (i % 50 == 0) {
            expect_ok(larder_set_observer(game.context, i % 100 ? NULL : count_lookup, shared,
                                          &game.error));
            expect_ok(larder_record(game.context, i % 150 == 0, &game.error));
        }
        /* Let every state meet some readers, however the threads are scheduled. */
        for (const size_t seen = shared->rounds; shared->rounds < seen + READERS;) {
            yield_thread();
        }
    }
}

TEST(every_answer_is_the_old_one_or_the_new_one)
{
    put_files("root", LIST("hero.png"));
    put_files("mod", LIST("hero.png"));
    base = mount_fixture("v1.lpak");
    mount_fixture("game.lpak");

    static shared_state shared;
    shared.mixed = game_file("mixed.bin");
    thread readers[READERS];
    for (size_t i = 0; i < READERS; i++) {
        assert_true(start_thread(&readers[i], read_until_stopped, &shared));
    }
    change_things(&shared);
    shared.stop = true;
    for (size_t i = 0; i < READERS; i++) {
        join_thread(readers[i]);
    }
    assert_int_equal(shared.wrong, 0);
    assert_true(shared.observed > 0);
}

static thread_result THREAD_CALL add_seven_resolutions(void *user)
{
    for (int digit = '0'; digit < '7'; digit++) {
        const char name[] = {*(const char *)user, (char)digit, '\0'};
        larder_add_resolution(game.context, name, LARDER_FRONT, NULL);
        yield_thread();
    }
    return 0;
}

TEST(changes_from_several_threads_are_all_kept)
{
    static char letters[READERS + 1] = "abcdefgh";
    thread writers[READERS];
    for (size_t i = 0; i < READERS; i++) {
        assert_true(start_thread(&writers[i], add_seven_resolutions, &letters[i]));
    }
    for (size_t i = 0; i < READERS; i++) {
        join_thread(writers[i]);
    }
    assert_int_equal(larder_resolutions(game.context).count, 7 * READERS + 1);
}
