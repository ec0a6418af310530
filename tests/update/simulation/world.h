/* What the simulated games run in: a disk that fills up, a clock, and hosts that misbehave. */
#ifndef LARDER_TESTS_UPDATE_SIMULATION_WORLD_H
#define LARDER_TESTS_UPDATE_SIMULATION_WORLD_H

#include <larder/transport.h>

enum { LAST_RELEASE = 7, PATH_SIZE = 512 };

extern uint64_t random_state;
size_t pick(size_t bound);

/* The result lasts for several more calls. */
const char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

/* ---- Files, past the faults ------------------------------------------------------------------ */

/* Of a fixture, which is read once. `data` is NULL if there is none. */
larder_bytes fixture(const char *name);
/* Free `data`, which is NULL if there is no such file. */
larder_bytes read_whole(const char *path);
void write_whole(const char *path, const void *data, size_t size);
void remove_all(const char *path);

typedef struct path_list {
    char paths[128][PATH_SIZE];
    size_t count;
} path_list;

/* Adds the files at every depth, sorted. */
void list_files(const char *directory, path_list *list);

/* ---- The device ------------------------------------------------------------------------------ */

typedef struct simulated_device {
    uint64_t clock;
    bool is_full;   /* no byte can be written and no file made, but one can be renamed */
    size_t kill_in; /* unless 0, the game dies at this write, */
    bool is_killed; /* and nothing reaches the disk from then on */
} simulated_device;

extern simulated_device device;

/* ---- A host ---------------------------------------------------------------------------------- */

typedef struct simulated_host {
    const char *line;
    const char *history;
    int published;
    int lag;              /* its edge serves the folder as it was this many releases ago */
    unsigned trouble;     /* of 16 requests, how many go wrong */
    uint64_t lost_deltas; /* unless 0, it picks those that are missing or damaged for good */
} simulated_host;

larder_transport transport_to(simulated_host *host);

#endif
