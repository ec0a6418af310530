/* cmocka, with the headers that it needs before it. */
#ifndef LARDER_TESTS_TESTING_H
#define LARDER_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <stdlib.h>
#include <string.h>

/* Analysers cannot see that a failed assertion does not return. */
#ifdef __clang_analyzer__
#undef assert_non_null
#define assert_non_null(pointer) ((pointer) ? (void)0 : abort())
#undef fail
#define fail() abort()
#endif

#endif
