/* The demo's command line. */
#ifndef DEMO_OPTIONS_H
#define DEMO_OPTIONS_H

#include <baton/impair.h>

#include "trace/problem.h"

typedef struct options {
    const char *trace_path; /* NULL for a generated crowd. */
    uint32_t rate_hz;       /* 0 to fit the story. */
    bool impaired, check, help;
    baton_impairment impairment;
} options;

/* `arguments` are those after the program's name, and end with NULL. */
bool options_read(char *const *arguments, options *chosen, problem *why);
void options_print_usage(FILE *out);

#endif
