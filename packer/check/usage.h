/* Which files a game uses, and how far that can be trusted. */
#ifndef LARDER_PACKER_CHECK_USAGE_H
#define LARDER_PACKER_CHECK_USAGE_H

#include "result.h"

/* Builds the graph of an open inventory, from the code, the traces and the options. */
larder_status find_usage(check_result *check, larder_error *error);

/* The report's page knows these by their numbers. */
typedef enum file_verdict {
    VERDICT_UNUSED,
    VERDICT_PERHAPS_USED,
    VERDICT_USED,
    VERDICT_NO_REFERENCE /* nothing leads to it, but not all could be read */
} file_verdict;

/* Whether the options ask for verdicts, and give enough to reach them. */
static inline bool gives_verdicts(const check_result *check)
{
    return check->options->unused && knows_game(check);
}

file_verdict verdict_of(const check_result *check, size_t file);
/* A short clause, such as `the built name "a*.png" in game.c:3`. Empty for a file in use. */
const char *verdict_reason(const check_result *check, size_t file);

#endif
