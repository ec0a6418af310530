/* simulation COUNT [FIRST_SEED]: two copies of a game with a DLC live through seeded trouble. With
 * a count of 1 it tells the story. Whatever happens:
 *
 *   - a copy reads no byte but those of one published release;
 *   - it goes back only if it was asked to, or if the device has lost its files;
 *   - it is on the newest release within two checks after the faults stop;
 *   - no file that Larder did not write is touched. */
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include "world.h"

#include <larder/crypto.h>
#include <larder/update.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { LINES = 2, COPIES = 2, KEYRINGS = 3, ACTIONS = 80, MOST_POLLS = 20000 };

static const char *const line_names[LINES] = {"game", "dlc"};
static const char *const strangers[] = {"ledger", "seen.lman", "notes.txt",
                                        "0123456789abcdef0123456789abcdef.lpak",
                                        "0123456789abcdef0123456789abcdef.part"};

/* What a store has put in a folder. Build N has release N of both lines. */
typedef struct installation {
    int build;
    bool is_damaged;
    int floors[LINES]; /* no start may be on an older release */
} installation;

typedef struct game_copy {
    int installation;
    larder_context *context; /* NULL unless it is running */
    larder_update *updates[LINES];
} game_copy;

/* What is owed to the copies of one build, for one line. */
typedef struct promise {
    int given_up; /* no start may be on it */
    int highest;  /* that a copy has run */
    bool may_follow_back;
} promise;

static struct {
    char home[PATH_SIZE];
    larder_keyring *keyrings[KEYRINGS];
    bool tells;
} run;

static struct {
    simulated_host hosts[LINES];
    installation installations[COPIES];
    game_copy copies[COPIES];
    promise promises[LAST_RELEASE + 1][LINES];
    uint32_t trial_starts;
    bool has_strangers;
    bool state_is_damaged;
    bool has_gone_back;
    const char *breach; /* the first */
} story;

#define TELL(...) (run.tells ? (void)puts(format(__VA_ARGS__)) : (void)0)

static void expect(bool holds, const char *breach)
{
    if (!holds && story.breach == NULL) {
        story.breach = breach;
        TELL("BREACH: %s", breach);
    }
}

static int build_of(const game_copy *copy)
{
    return story.installations[copy->installation].build;
}

static promise *promise_to(const game_copy *copy, int line)
{
    return &story.promises[build_of(copy)][line];
}

/* ---- What a copy reads ----------------------------------------------------------------------- */

static int release_of(const game_copy *copy, int line)
{
    uint64_t size = 0;
    (void)larder_size(copy->context, format("%s/number", line_names[line]), &size, NULL);
    return (int)size;
}

/* False if a read fails. */
static bool read_everything(const game_copy *copy, int line)
{
    static const char *const names[] = {"number", "art", "map", "story", "music"};
    const char *const name = line_names[line];
    const int release = release_of(copy, line);
    bool reads_all = true;
    for (size_t i = 0; i < COUNT(names); i++) {
        const larder_bytes right = fixture(format("%s-%d/%s/%s", name, release, name, names[i]));
        larder_bytes bytes;
        larder_error error;
        if (larder_load(copy->context, format("%s/%s", name, names[i]), &bytes, &error) !=
            LARDER_OK) {
            TELL("  %s", error.message);
            reads_all = false;
            continue;
        }
        expect(bytes.size == right.size && memcmp(bytes.data, right.data, bytes.size) == 0,
               "read a byte that was not published");
        larder_free(copy->context, bytes.data);
    }
    return reads_all;
}

/* A copy that could write nothing is unknown to the other, which may then tidy up after it. */
static void note_good_release(const game_copy *copy, int line)
{
    int *const floor = &story.installations[copy->installation].floors[line];
    const int release = release_of(copy, line);
    if (release > *floor && !promise_to(copy, line)->may_follow_back && !story.state_is_damaged &&
        !device.is_full && !device.is_killed) {
        *floor = release;
    }
}

/* ---- A copy's life --------------------------------------------------------------------------- */

static void quit(game_copy *copy)
{
    for (int line = 0; line < LINES; line++) {
        larder_update_close(copy->updates[line]);
    }
    larder_close(copy->context);
    *copy = (game_copy){.installation = copy->installation};
}

/* Build 1 has only the old keys, and builds from 5 on only the new. */
static void start(game_copy *copy)
{
    const int build = build_of(copy);
    const larder_options options = {.struct_size = sizeof options,
                                    .root =
                                        format("%s/installation-%d", run.home, copy->installation),
                                    .live = LARDER_LIVE_OFF,
                                    .writable_directory = format("%s/saves", run.home),
                                    .cache_directory = format("%s/cache", run.home),
                                    .keyring = run.keyrings[(build > 1) + (build > 4)]};
    if (larder_open(&options, &copy->context, NULL) != LARDER_OK) {
        abort();
    }
    for (int line = 0; line < LINES; line++) {
        const larder_transport transport = transport_to(&story.hosts[line]);
        const larder_update_options updating = {.struct_size = sizeof updating,
                                                .base = format("%s.lpak", line_names[line]),
                                                .transport = &transport,
                                                .trial_starts = story.trial_starts,
                                                .tries = 2,
                                                .no_thread = true};
        if (larder_update_open(copy->context, &updating, &copy->updates[line], NULL) != LARDER_OK) {
            expect(false, "did not start");
            quit(copy);
            return;
        }
        const int release = release_of(copy, line);
        promise *const owed = promise_to(copy, line);
        /* A failed trial asks every copy to go back. */
        owed->may_follow_back |= story.trial_starts > 0 && release < owed->highest;
        owed->highest = release > owed->highest ? release : owed->highest;
        TELL("  %s is on %d", line_names[line], release);
        if (!device.is_killed) {
            expect(release >= build &&
                       release >= story.installations[copy->installation].floors[line],
                   "started on an older release");
            expect(release != owed->given_up || release == build,
                   "started on a release that was given up");
        }
        if (story.trial_starts == 0) {
            note_good_release(copy, line);
        }
    }
}

static larder_update_phase poll_once(const game_copy *copy, int line)
{
    larder_error error;
    device.clock += 100;
    const larder_update_phase phase = larder_update_poll(copy->updates[line], NULL, &error);
    if (phase == LARDER_UPDATE_FAILED) {
        TELL("  failed: %s", error.message);
    }
    return phase;
}

static void switch_release(const game_copy *copy, int line)
{
    const int before = release_of(copy, line);
    larder_error error;
    if (larder_update_switch(copy->updates[line], NULL, NULL, &error) != LARDER_OK) {
        TELL("  the switch failed: %s", error.message);
    }
    TELL("  switched from %d to %d", before, release_of(copy, line));
    promise *const owed = promise_to(copy, line);
    expect(release_of(copy, line) >= before || owed->may_follow_back,
           "switched to an older release");
    owed->highest = release_of(copy, line) > owed->highest ? release_of(copy, line) : owed->highest;
    expect(release_of(copy, line) >= build_of(copy), "switched to a release older than the base");
    if (story.trial_starts == 0) {
        note_good_release(copy, line);
    }
}

/* Says yes to everything, for at most this many frames. False if that did not end it. */
static bool follow(const game_copy *copy, int line, size_t polls, bool switches)
{
    for (; polls > 0 && !device.is_killed; polls--) {
        const larder_update_phase phase = poll_once(copy, line);
        if (phase == LARDER_UPDATE_AVAILABLE) {
            larder_update_download(copy->updates[line]);
        } else if (phase == LARDER_UPDATE_READY && switches) {
            switch_release(copy, line);
        } else if (phase != LARDER_UPDATE_CHECKING && phase != LARDER_UPDATE_DOWNLOADING &&
                   phase != LARDER_UPDATE_VERIFYING) {
            return true;
        }
    }
    return device.is_killed;
}

static void check(const game_copy *copy, int line, bool switches)
{
    larder_update_check(copy->updates[line]);
    expect(follow(copy, line, MOST_POLLS, switches), "never came to an end");
}

static void confirm(const game_copy *copy, int line)
{
    larder_update_confirm(copy->updates[line]);
    (void)poll_once(copy, line);
    note_good_release(copy, line);
}

static void go_back(const game_copy *copy, int line)
{
    const int release = release_of(copy, line);
    if (larder_update_go_back(copy->updates[line], NULL, NULL, NULL) == LARDER_OK) {
        (void)poll_once(copy, line);
        promise *const owed = promise_to(copy, line);
        *owed = (promise){.may_follow_back = true,
                          .given_up = device.is_killed || story.state_is_damaged ? 0 : release};
        story.has_gone_back = true;
        for (installation *each = story.installations; each < story.installations + COPIES;
             each++) {
            each->floors[line] = each->build == build_of(copy) ? 0 : each->floors[line];
        }
    }
}

/* ---- The store, and damage on the device ----------------------------------------------------- */

static void put_fixture(const char *path, const char *name)
{
    const larder_bytes bytes = fixture(name);
    write_whole(path, bytes.data, bytes.size);
}

static void install_build(int number, int build)
{
    for (game_copy *copy = story.copies; copy < story.copies + COPIES; copy++) {
        if (copy->installation == number) {
            quit(copy);
        }
    }
    for (int line = 0; line < LINES; line++) {
        put_fixture(format("%s/installation-%d/%s.lpak", run.home, number, line_names[line]),
                    format("%s-%d.lpak", line_names[line], build));
    }
    put_fixture(format("%s/installation-%d/game/music", run.home, number),
                format("game-%d/game/music", build));
    story.installations[number] = (installation){.build = build};
}

static void flip_bit(const char *path, size_t first, size_t end)
{
    const larder_bytes bytes = read_whole(path);
    end = end < bytes.size ? end : bytes.size;
    if (end > first) {
        bytes.data[first + pick(end - first)] ^= 1;
        write_whole(path, bytes.data, bytes.size);
    }
    free(bytes.data);
}

/* A game cannot start without its base's index, so this stays within the first blocks. */
static void damage_base(int number, int line)
{
    flip_bit(format("%s/installation-%d/%s.lpak", run.home, number, line_names[line]), 200, 6000);
    story.installations[number].is_damaged = true;
}

static bool is_strangers(const char *path)
{
    bool matches = false;
    for (size_t i = 0; i < COUNT(strangers) && story.has_strangers; i++) {
        matches |= strcmp(path, format("%s/saves/updates/%s", run.home, strangers[i])) == 0;
    }
    return matches;
}

static void damage_state(void)
{
    static path_list files;
    files.count = 0;
    list_files(format("%s/saves/updates", run.home), &files);
    const char *const path = files.count > 0 ? files.paths[pick(files.count)] : NULL;
    if (path == NULL || is_strangers(path) || strstr(path, "lock") != NULL) {
        return;
    }
    const size_t way = pick(4);
    TELL("  %s, in way %zu", path, way);
    if (way == 0) {
        remove_all(path);
    } else if (way == 1) {
        const larder_bytes bytes = read_whole(path);
        write_whole(path, bytes.data, pick(bytes.size + 1));
        free(bytes.data);
    } else {
        flip_bit(path, 0, SIZE_MAX);
    }
    story.state_is_damaged = true;
    for (int line = 0; line < LINES; line++) {
        story.installations[0].floors[line] = story.installations[1].floors[line] = 0;
        for (size_t build = 0; build <= LAST_RELEASE; build++) {
            story.promises[build][line].given_up = 0;
        }
    }
}

/* ---- A story --------------------------------------------------------------------------------- */

static void play(game_copy *copy, int line)
{
    const size_t choice = pick(20);
    if (copy->context == NULL || choice < 3) {
        TELL(" starts");
        quit(copy);
        start(copy);
    } else if (choice < 10) {
        TELL(" checks");
        check(copy, line, choice < 8);
    } else if (choice < 13) {
        TELL(" works on for a while");
        larder_update_check(copy->updates[line]);
        (void)follow(copy, line, pick(12), true);
    } else if (choice < 14) {
        TELL(" cancels");
        larder_update_cancel(copy->updates[line]);
    } else if (choice < 16) {
        TELL(" confirms");
        confirm(copy, line);
    } else if (choice < 19) {
        TELL(" reads");
        expect(read_everything(copy, line) || story.state_is_damaged ||
                   story.installations[copy->installation].is_damaged,
               "could not read a sound release");
    } else if (pick(3) == 0) {
        TELL(" goes back");
        go_back(copy, line);
    } else {
        TELL(" quits");
        quit(copy);
    }
}

static void change_world(const game_copy *copy, int line, bool damages)
{
    simulated_host *const host = &story.hosts[line];
    const size_t choice = pick(20);
    if (choice < 6) {
        host->published += host->published < LAST_RELEASE - 1;
        TELL(" release %d is published", host->published);
    } else if (choice < 10) {
        host->lag = pick(2) == 0 ? 0 : (int)pick(3) + 1;
        TELL(" the edge lags by %d", host->lag);
    } else if (choice < 12) {
        host->trouble = pick(2) == 0 ? 0 : (unsigned)pick(17);
        TELL(" the host has trouble %u", host->trouble);
    } else if (choice < 14) {
        device.is_full = pick(2) == 0;
        TELL(" the disk is %s", device.is_full ? "full" : "not full");
    } else if (choice < 15) {
        const int build = build_of(copy) + 1 + (int)pick(2); /* perhaps ahead of the host */
        if (build < LAST_RELEASE && build <= host->published + 1) {
            TELL(" the store installs build %d", build);
            install_build(copy->installation, build);
        }
    } else if (damages && choice < 19) {
        TELL(" the state is damaged");
        damage_state();
    } else if (damages) {
        TELL(" the base is damaged");
        damage_base(copy->installation, line);
    }
}

static void act(bool damages)
{
    game_copy *const copy = &story.copies[pick(COPIES)];
    const int line = pick(3) == 0;
    TELL("copy %d, %s:", (int)(copy - story.copies), line_names[line]);
    if (pick(3) == 0) {
        change_world(copy, line, damages);
        return;
    }
    device.kill_in = pick(6) == 0 ? 1 + pick(30) : 0;
    play(copy, line);
    if (device.is_killed) {
        TELL("  and is killed");
        quit(copy);
    }
    device.kill_in = 0;
    device.is_killed = false;
}

/* Lost deltas stay lost. A release is published only where a player needs a new one. */
static void stop_faults(void)
{
    device.is_full = false;
    int newest_build = 0;
    for (game_copy *copy = story.copies; copy < story.copies + COPIES; copy++) {
        if (build_of(copy) == 1) {
            install_build(copy->installation, 2);
        }
        newest_build = build_of(copy) > newest_build ? build_of(copy) : newest_build;
    }
    for (simulated_host *host = story.hosts; host < story.hosts + LINES; host++) {
        host->lag = 0;
        host->trouble = 0;
        if (story.has_gone_back || story.trial_starts > 0 || host->published < newest_build) {
            host->published = LAST_RELEASE;
        }
    }
    for (game_copy *copy = story.copies; copy < story.copies + COPIES; copy++) {
        for (int line = 0; line < LINES && copy->context != NULL; line++) {
            larder_update_cancel(copy->updates[line]);
            (void)poll_once(copy, line);
        }
    }
}

static void expect_recovery(game_copy *copy)
{
    if (copy->context == NULL) {
        start(copy);
    }
    for (int line = 0; line < LINES && copy->context != NULL; line++) {
        for (int checks = 0; checks < 2; checks++) {
            TELL("copy %d, %s: recovers", (int)(copy - story.copies), line_names[line]);
            (void)read_everything(copy, line);
            check(copy, line, true);
            confirm(copy, line);
        }
        expect(release_of(copy, line) == story.hosts[line].published,
               "was not on the newest release after two checks");
        expect(read_everything(copy, line), "was still damaged after two checks");
    }
}

static void begin_story(void)
{
    memset(&story, 0, sizeof story);
    device = (simulated_device){0};
    remove_all(run.home);
    const bool shares_installation = pick(2) == 0;
    for (int i = 0; i < COPIES; i++) {
        story.copies[i].installation = shares_installation ? 0 : i;
        install_build(story.copies[i].installation, 1 + (pick(3) == 0));
    }
    for (int line = 0; line < LINES; line++) {
        story.hosts[line] = (simulated_host){.line = line_names[line],
                                             .history = pick(3) == 0 ? "lost" : "pruned",
                                             .published = 1 + (int)pick(3),
                                             .lost_deltas = pick(4) == 0 ? 1 + pick(1000000) : 0};
    }
    story.trial_starts = pick(4) == 0 ? 2 : 0;
    story.has_strangers = pick(4) == 0;
    for (size_t i = 0; i < COUNT(strangers) && story.has_strangers; i++) {
        write_whole(format("%s/saves/updates/%s", run.home, strangers[i]), "mine", 4);
    }
}

static void expect_untouched(const char *path, larder_bytes right)
{
    const larder_bytes bytes = read_whole(path);
    expect(bytes.data != NULL && bytes.size == right.size &&
               memcmp(bytes.data, right.data, right.size) == 0,
           "touched a file that was not Larder's");
    free(bytes.data);
}

static const char *live_story(uint64_t seed)
{
    random_state = seed;
    begin_story();
    const bool damages = pick(2) == 0;
    for (int i = 0; i < ACTIONS && story.breach == NULL; i++) {
        act(damages);
    }
    stop_faults();
    for (game_copy *copy = story.copies; copy < story.copies + COPIES; copy++) {
        expect_recovery(copy);
    }
    for (game_copy *copy = story.copies; copy < story.copies + COPIES; copy++) {
        quit(copy);
        for (int line = 0; line < LINES && !story.installations[copy->installation].is_damaged;
             line++) {
            expect_untouched(format("%s/installation-%d/%s.lpak", run.home, copy->installation,
                                    line_names[line]),
                             fixture(format("%s-%d.lpak", line_names[line], build_of(copy))));
        }
    }
    for (size_t i = 0; i < COUNT(strangers) && story.has_strangers; i++) {
        static char mine[] = "mine";
        expect_untouched(format("%s/saves/updates/%s", run.home, strangers[i]),
                         (larder_bytes){mine, 4});
    }
    return story.breach;
}

static larder_keyring *open_keyring(size_t first, size_t count)
{
    const char *const trusted[] = {fixture("old.public").data, fixture("new.public").data};
    const char *const ciphers[] = {fixture("old.key").data, fixture("new.key").data};
    const larder_keyring_options options = {.struct_size = sizeof options,
                                            .trusted = {trusted + first, count},
                                            .more_keys = {ciphers + first, count}};
    larder_keyring *keyring;
    if (larder_keyring_open(&options, &keyring, NULL) != LARDER_OK) {
        abort();
    }
    return keyring;
}

int main(int argc, char **argv)
{
    char here[PATH_SIZE / 2];
    if (argc < 2 || getcwd(here, sizeof here) == NULL) {
        return EXIT_FAILURE;
    }
    const unsigned long count = strtoul(argv[1], NULL, 10);
    const unsigned long first = argc > 2 ? strtoul(argv[2], NULL, 10) : 1;
    (void)snprintf(run.home, sizeof run.home, "%s/scratch-%lu", here, first);
    run.tells = count == 1;
    run.keyrings[0] = open_keyring(0, 1);
    run.keyrings[1] = open_keyring(0, 2);
    run.keyrings[2] = open_keyring(1, 1);
    unsigned long breaches = 0;
    for (unsigned long seed = first; seed < first + count; seed++) {
        const char *const breach = live_story(seed);
        if (breach != NULL) {
            printf("seed %lu: %s\n", seed, breach);
            breaches++;
        }
    }
    for (size_t i = 0; i < KEYRINGS; i++) {
        larder_keyring_close(run.keyrings[i]);
    }
    printf("%lu of %lu seeds failed\n", breaches, count);
    return breaches == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
