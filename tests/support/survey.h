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

/* The same, a question at a time. */
size_t survey_length(larder_strings names);
survey_answer ask_question(larder_context *context, larder_strings names, size_t number);

bool same_answer(survey_answer a, survey_answer b);

#endif
