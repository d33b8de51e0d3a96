/* Failing with a sentence that has values in it. */
#ifndef BT_KIT_REFUSE_H
#define BT_KIT_REFUSE_H

#include "base/compiler.h"

#include <baton/core.h>

#include <stdarg.h>
#include <stdio.h>

/* baton_fail, with a format. */
static inline baton_result bt_refuse(baton_result result, const char *format, ...) BT_PRINTF(2, 3);

static inline baton_result bt_refuse(baton_result result, const char *format, ...) {
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    (void)baton_fail(result, line);
    return result;
}

#endif
