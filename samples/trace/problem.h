/* What went wrong, as a sentence for a person. */
#ifndef TRACE_PROBLEM_H
#define TRACE_PROBLEM_H

#include <stdbool.h>
#include <stdio.h>

typedef struct problem {
    size_t line; /* Of the file that was being read, from 1; 0 for none. */
    char text[400];
} problem;

/* Fills in `out` as printf would, and is false: `return FAIL_AT(out, line, "...", ...)`. */
#define FAIL_AT(out, at, ...)                                                                      \
    ((out)->line = (at), snprintf((out)->text, sizeof(out)->text, __VA_ARGS__), false)
#define FAIL(out, ...) FAIL_AT(out, 0, __VA_ARGS__)

/* Writes "FILE:LINE: TEXT" and a line end. */
void problem_print(const problem *why, const char *path, FILE *out);

#endif
