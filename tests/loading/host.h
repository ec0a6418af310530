/* A static host in memory, as a transport that counts and misbehaves on request, and the remote
 * pack that the game has from it. */
#ifndef LARDER_TESTS_HOST_H
#define LARDER_TESTS_HOST_H

#include "support/suite.h"

#include <larder/remote.h>

typedef struct test_host {
    larder_bytes file;
    const char *location;
    const char *name;
    bool ignores_ranges;
    bool hides_size;       /* in the answer to a range past the end */
    bool may_be_blocked;   /* told with a refusal, */
    uint64_t retry_after;  /* and so is this */
    size_t busy_answers;   /* so many more transfers are LARDER_UNAVAILABLE */
    atomic_bool is_paused; /* transfers bring nothing */
    atomic_int refusal;    /* unless LARDER_OK, transfers fail with it */
    fault_plan cuts;       /* a receive that it picks is LARDER_UNAVAILABLE */
    fault_plan faults;     /* a start or a receive that it picks is LARDER_IO_ERROR */
    atomic_size_t requests;
    atomic_size_t sent;
    atomic_size_t under_way;
} test_host;

extern test_host host;
extern larder_remote *remote;

/* Starts a new host, with this fixture as "game.lpak". Its location is no real one. */
void serve(const char *fixture);
void forget_traffic(void);
larder_transport host_transport(void);

/* The options that open_remote uses. `serve` resets them: to no thread, so that tests repeat. */
extern larder_remote_options remote_options;

larder_status open_remote(void);
larder_status try_mount_remote(void);
larder_layer mount_remote(void);
void close_remote(void);
/* Closes the remote pack and the context, and mounts the pack in a new one. */
void restart_game(void);

larder_remote_progress progress_of_remote(void);
/* Polls until all has arrived, or downloading has stopped. */
larder_status fetch_everything(void);

/* The name gives what the fixture's tree holds. */
#define expect_file(tree, name) expect_same_as(name, fixture_path(text_of("%s/%s", tree, name)))
void expect_every_file(const char *tree);
const char *tile(int number);

#endif
