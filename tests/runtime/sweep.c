/* The loops over every N. Surveys taken before and after tell what changed. */
#include "sweep.h"

#include "support/survey.h"

static larder_status excused_status;

static bool is_the_fault(larder_status status)
{
    return status == excused_status;
}

static void survey_the_game(survey *result)
{
    take_survey(game.context, LIST("hero", "long.txt", "LIVE.txt", "res", "a.sav"), result);
}

static void expect_survey(const survey *actual, const survey *right, excuse_fn excuse, size_t nth)
{
    const survey_answer *wrong = first_wrong_answer(actual, right, excuse);
    if (wrong) {
        fail_msg("After call %u failed, %s of \"%s\" gave a wrong answer (%s)", (unsigned)nth,
                 wrong->question, wrong->name, larder_status_text(wrong->status));
    }
}

static void expect_state(const survey *right, size_t nth)
{
    survey actual;
    survey_the_game(&actual);
    expect_survey(&actual, right, NULL, nth);
}

static void start_again(void (*prepare)(void))
{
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

size_t sweep_reads(fault_kind kind, void (*prepare)(void))
{
    survey sound;
    start_again(prepare);
    fault_arm(kind.plan, 0, false);
    survey_the_game(&sound);
    const size_t calls = kind.plan->calls;
    excused_status = kind.status;

    for (size_t trial = 0; trial < 2 * calls; trial++) {
        const size_t nth = trial / 2 + 1;
        survey faulty;
        start_again(prepare);
        fault_arm(kind.plan, nth, trial % 2);
        survey_the_game(&faulty);
        fault_arm(kind.plan, 0, false);
        expect_survey(&faulty, &sound, is_the_fault, nth);
        expect_state(&sound, nth);
    }
    return calls;
}
