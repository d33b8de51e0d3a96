/* cmocka, with the headers that it needs first, and assertions on Baton's results. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <baton/core.h>

#define assert_ok(call) check_result(call, BATON_OK, "", #call, __FILE__, __LINE__)
/* The call fails with `result`, and its sentence contains `words`. */
#define assert_fails(call, result, words)                                                          \
    check_result(call, result, words, #call, __FILE__, __LINE__)
#define assert_contains(text, words) check_contains(text, words, __FILE__, __LINE__)

/* Defines a test, for cmocka_unit_test, that needs no state. */
#define TEST(name)                                                                                 \
    static void name##_body(void);                                                                 \
    static void name(void **state) {                                                               \
        (void)state;                                                                               \
        name##_body();                                                                             \
    }                                                                                              \
    static void name##_body(void)

void check_result(baton_result got, baton_result wanted, const char *words, const char *call,
                  const char *file, int line);
void check_contains(const char *text, const char *words, const char *file, int line);
size_t occurrences(const char *text, const char *words);

#endif
