/* The one header of a test file. The file test_TOPIC.c is the suite TOPIC, and each TEST in it runs
 * with a fresh game. Many suites share a program, which saves a link for each in every build. */
#ifndef LARDER_TESTS_SUITE_H
#define LARDER_TESTS_SUITE_H

#include "expect.h"

/* TEST(name) { ... } defines a test and enrols it, so that none can be left out of a table. */
#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void enrol_##name(void)                                    \
    {                                                                                              \
        enrol_test(__FILE__, #name, name);                                                         \
    }                                                                                              \
    static void name(void)

void enrol_test(const char *file, const char *name, void (*run)(void));
/* Ends the program with the status that CTest reports as skipped. */
void skip_suite(const char *reason);

#endif
