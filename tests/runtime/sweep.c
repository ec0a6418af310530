/* The loops over every N. Surveys taken before and after tell what changed. */
#include "sweep.h"

#include "support/survey.h"

static const char *const asked[] = {"hero", "long.txt", "LIVE.txt", "res", "a.sav"};
static const larder_strings names = {asked, LARDER_COUNT(asked)};

static void survey_the_game(survey *result)
{
    take_survey(game.context, names, result);
}

static void expect_answer(survey_answer actual, survey_answer right, size_t nth)
{
    if (!same_answer(actual, right)) {
        fail_msg("After call %u failed, %s of \"%s\" gave a wrong answer (%s)", (unsigned)nth,
                 actual.question, actual.name, larder_status_text(actual.status));
    }
}

static void expect_state(const survey *right, size_t nth)
{
    for (size_t i = 0; i < right->count; i++) {
        expect_answer(ask_question(game.context, names, i), right->answers[i], nth);
    }
}

static void start_again(void (*prepare)(void))
{
    game.options.live = LARDER_LIVE_OFF;
    reopen_game();
    prepare();
}

size_t sweep_change(fault_kind kind, void (*prepare)(void), larder_status (*change)(void))
{
    survey before;
    survey after;
    start_again(prepare);
    survey_the_game(&before);
    start_again(prepare);
    fault_arm(kind.plan, 0, false);
    expect_ok(change());
    const size_t calls = kind.plan->calls;
    survey_the_game(&after);

    for (size_t trial = 0; trial < 2 * calls; trial++) {
        const size_t nth = trial / 2 + 1;
        start_again(prepare);
        fault_arm(kind.plan, nth, trial % 2);
        const larder_status status = change();
        fault_arm(kind.plan, 0, false);
        if (status != LARDER_OK) {
            expect_status(status, kind.status);
            expect_state(&before, nth);
            expect_ok(change());
        }
        expect_state(&after, nth);
    }
    return calls;
}

static size_t sweep_question(fault_kind kind, void (*prepare)(void), size_t number)
{
    start_again(prepare);
    fault_arm(kind.plan, 0, false);
    const survey_answer right = ask_question(game.context, names, number);
    const size_t calls = kind.plan->calls;

    for (size_t trial = 0; trial < 2 * calls; trial++) {
        const size_t nth = trial / 2 + 1;
        start_again(prepare);
        fault_arm(kind.plan, nth, trial % 2);
        const survey_answer faulty = ask_question(game.context, names, number);
        fault_arm(kind.plan, 0, false);
        if (faulty.status != kind.status) {
            expect_answer(faulty, right, nth);
        }
        expect_answer(ask_question(game.context, names, number), right, nth);
    }
    return calls;
}

size_t sweep_reads(fault_kind kind, void (*prepare)(void))
{
    size_t calls = 0;
    for (size_t number = 0; number < survey_length(names); number++) {
        calls += sweep_question(kind, prepare, number);
    }
    return calls;
}
