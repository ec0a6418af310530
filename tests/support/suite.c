/* The main of a test program: `PROGRAM SUITE [TEST]` runs a suite, or one test of it. */
#include "suite.h"

#include <stdio.h>

enum { MAX_TESTS = 1024, SKIPPED = 77 };

typedef struct enrolled_test {
    const char *file;
    const char *name;
    void (*run)(void);
} enrolled_test;

static enrolled_test enrolled[MAX_TESTS];
static size_t enrolled_count;
static const char *suite;

void enrol_test(const char *file, const char *name, void (*run)(void))
{
    if (enrolled_count == MAX_TESTS) {
        abort();
    }
    enrolled[enrolled_count++] = (enrolled_test){file, name, run};
}

void skip_suite(const char *reason)
{
    printf("Skipped: %s\n", reason);
    end_game();
    exit(SKIPPED);
}

static int set_up(void **state)
{
    (void)state;
    start_game(suite);
    return 0;
}

static void run_enrolled(void **state)
{
    const enrolled_test *test = *state;
    test->run();
}

static int tear_down(void **state)
{
    (void)state;
    end_game();
    return 0;
}

int main(int argument_count, char **arguments)
{
    if (argument_count < 2) {
        fprintf(stderr, "Usage: %s SUITE [TEST]\n", arguments[0]);
        return 2;
    }
    suite = arguments[1];
    const char *only = argument_count > 2 ? arguments[2] : NULL;
    char file[128];
    snprintf(file, sizeof file, "test_%s.c", suite);

    static struct CMUnitTest chosen[MAX_TESTS];
    size_t count = 0;
    for (size_t i = 0; i < enrolled_count; i++) {
        enrolled_test *test = &enrolled[i];
        if (strstr(test->file, file) && (!only || strcmp(test->name, only) == 0)) {
            chosen[count++] =
                (struct CMUnitTest){test->name, run_enrolled, set_up, tear_down, test};
        }
    }
    if (count == 0) {
        fprintf(stderr, "No such test in %s\n", file);
        return 2;
    }
    return _cmocka_run_group_tests(suite, chosen, count, NULL, NULL) != 0;
}
