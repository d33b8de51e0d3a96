/* Failing with a sentence, and asserting Baton's own invariants. */
#ifndef BT_BASE_ERROR_H
#define BT_BASE_ERROR_H

#include "base/compiler.h"

#include <baton/core.h>

/* The arguments may include baton_error_text(), to add context to an earlier failure. */
void bt_set_error_text(const char *format, ...) BT_PRINTF(1, 2);

/* Sets the error text, and is `result`. A macro, so that static analysis sees the value. */
#define BT_FAIL(result, ...) (bt_set_error_text(__VA_ARGS__), (result))

/* Returns from the calling function unless `call` gives BATON_OK. */
#define BT_TRY(call)                                                                               \
    do {                                                                                           \
        baton_result tried = (call);                                                               \
        if (tried != BATON_OK) return tried;                                                       \
    } while (0)

/* Returns from a public function if one of its pointer arguments is missing. */
#define BT_REQUIRE(pointer)                                                                        \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return BT_FAIL(BATON_ERROR_ARGUMENT, "%s: %s is NULL.", __func__, #pointer);           \
    } while (0)

_Noreturn void bt_invariant_broken(const char *condition, const char *file, int line);

/* For Baton's own invariants only, never for arguments or packets. On in every build. */
#define BT_ASSERT(condition)                                                                       \
    ((condition) ? (void)0 : bt_invariant_broken(#condition, __FILE__, __LINE__))

#endif
