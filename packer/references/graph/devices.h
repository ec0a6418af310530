/* The sets of rules that a game runs under, and what a name finds under each.
 *
 * A game does not have one set of rules but one for each kind of device: a choice of variant, with
 * an order of resolutions. */
#ifndef LARDER_PACKER_REFERENCES_GRAPH_DEVICES_H
#define LARDER_PACKER_REFERENCES_GRAPH_DEVICES_H

#include "finder.h"

#define NO_VARIANT SIZE_MAX
#define NO_RANK SIZE_MAX

/* A file's place among its variants. */
typedef struct file_variant {
    const char *plain_path; /* without its resolution directory */
    const char *family;     /* without its variant too: equal for variants of one file */
    const char *resolution; /* or "" */
    size_t variant;         /* or NO_VARIANT */
} file_variant;

typedef struct device {
    struct device_set *set;
    size_t variant;
    size_t first_resolution;
    text_list search_paths;
    size_t *ranks; /* where each of the finder's search paths stands in that list, or NO_RANK */
} device;

/* Its devices point to it, so it stays in place. */
typedef struct device_set {
    const inventory *assets;
    LIST_OF(device) all; /* by variant; the first of each has every resolution */
    finder names;
    text_list search_paths; /* as given, and then the variants */
    text_list variants;
    text_list resolutions;
    file_variant *files;
    table variant_names;   /* a name to the files that have it on some devices */
    bool searches_outside; /* the root */
    cli_arena strings;
} device_set;

typedef enum answer_kind {
    ANSWER_MISSING,
    ANSWER_FOUND,
    ANSWER_WRONG_CASE,   /* only a disk that ignores case finds it */
    ANSWER_IGNORED_CASE, /* so do the rules, which ignore it too */
    ANSWER_ELSEWHERE,    /* a file that is not in the inventory */
    ANSWER_GAP           /* it is missing here, but there for another device */
} answer_kind;

typedef struct device_answer {
    answer_kind kind;
    size_t file;             /* or NO_FILE */
    const char *engine_path; /* the stock engine's full path, not collapsed, less the root */
} device_answer;

/* Each of `variants` is a list as typed: "1x,2x,3x". The rules are lent. Close the set either way.
 */
larder_status devices_open(const inventory *assets, const name_rules *rules,
                           larder_strings variants, device_set *set, larder_error *error);
/* Leaves the one device that runs under the rules as they were given. */
void devices_keep_first(device_set *set);
void devices_close(device_set *set);

/* What the runtime finds on this device. */
device_answer look_up(const device *on, const char *name, bool is_full_path);
/* Whether the device can make this match. If so, its search path becomes a number in the device's
 * list, so that match_precedes goes by the device's order. */
bool device_ranks(const device *on, finder_match *one);
/* False if the device only drops a resolution, and the file does not lie in that. Then a name that
 * found the file on the device before still does. */
bool may_differ(const device *on, size_t file);
/* The name that a game would most likely use for a file on this device. */
const char *shortest_name(const device *on, size_t file);
/* The path less this resolution, or NULL if that is not the folder that it lies in. */
const char *without_resolution(cli_arena *strings, const char *path, const char *resolution);

#endif
