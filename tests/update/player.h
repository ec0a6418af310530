/* The game with an updater, and a host that serves it one of the fixtures' folders. Release N holds
 * "N" in release.txt, and has the files of the fixture vN. */
#ifndef LARDER_TESTS_UPDATE_PLAYER_H
#define LARDER_TESTS_UPDATE_PLAYER_H

#include <larder/update.h>

#include "support/suite.h"

typedef struct test_host {
    larder_transport folder;
    size_t most_at_once;   /* unless 0 */
    atomic_size_t cut;     /* unless 0: a request is cut when it has brought one byte fewer */
    bool cuts_manifest;    /* and not the other files */
    atomic_bool is_silent; /* after a request's first piece, unless it is the manifest's */
    fault_plan faults;     /* a start or a receive that it picks is LARDER_IO_ERROR, undescribed */
    uint64_t retry_after;  /* unless 0, every request fails with it */
    size_t request_count;
} test_host;

typedef struct test_player {
    larder_update *update;
    larder_update_options options; /* no_thread unless a test says otherwise */
    larder_update_progress progress;
    test_host host;
    int failure_count;
} test_player;

extern test_player player;

/* Puts release N in the root, as a store does. */
void install_from_store(int release);
void host_folder(const char *path);
void host_site(const char *fixture);

/* Starts with the fixtures' release N as the base, and no state. */
void new_player(int release, const char *site);
void start_player(void);
/* Closes the updater and the context, as when the game ends. */
void quit_player(void);
void restart_player(void);
void end_player(void);

larder_update_phase poll_player(void);
/* Polls until it is no longer busy. */
larder_update_phase settle(void);
larder_update_phase check_now(void);
larder_update_phase download_now(void);
/* Downloads the newest release of that site, and switches to it. */
void update_from(const char *site);

/* The release whose every file the game now reads. */
int release_in_use(void);
/* How many files of the state directories end in `suffix`. */
int state_files(const char *suffix);
/* The absolute path of the largest of them. */
const char *state_file(const char *suffix);
/* That path as put_bytes takes it. */
const char *name_in_scratch(const char *path);

#endif
