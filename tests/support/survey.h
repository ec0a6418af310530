/* Asks a context everything that a game can ask without changing it, and notes the answers.
 *
 * A survey of the same names always has the same length, whatever fails, so that one taken under a
 * fault can be laid beside a sound one. It reads at most a megabyte at a time. */
#ifndef LARDER_TESTS_SURVEY_H
#define LARDER_TESTS_SURVEY_H

#include <larder/larder.h>

enum { SURVEY_MAX_NAMES = 16 };

typedef struct survey_answer {
    const char *question;
    const char *name;
    larder_status status;
    uint64_t digest; /* of the result, if the status is LARDER_OK */
} survey_answer;

typedef struct survey {
    size_t count;
    survey_answer answers[16 * (SURVEY_MAX_NAMES + 1)];
} survey;

/* A call that fails without describing the failure aborts. */
void take_survey(larder_context *context, larder_strings names, survey *result);

/* Says whether a status may stand in for the right answer. */
typedef bool (*excuse_fn)(larder_status status);

/* The first answer that differs and has no excuse, or NULL. `excuse` may be NULL. */
const survey_answer *first_wrong_answer(const survey *actual, const survey *right,
                                        excuse_fn excuse);

#endif
