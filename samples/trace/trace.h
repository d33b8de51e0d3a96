/* A recording of movement: where each of some things was at each tick.
 *
 * Each tick that has rows is one frame. A thing is present from its first row to its last, and
 * stands still in any frame between them that has no row for it.
 */
#ifndef TRACE_TRACE_H
#define TRACE_TRACE_H

#include <baton/fields.h>

#include "trace/problem.h"

typedef struct trace_row {
    int64_t tick, id;
    baton_vec3 position; /* In metres, y up. */
    size_t line;         /* In the file, if it came from one. */
    /* Set by trace_finish. */
    size_t thing;     /* The id's rank among the ids, from 0. */
    bool first, last; /* Of this id's rows. */
} trace_row;

/* Start from all zeroes. */
typedef struct trace {
    trace_row *rows; /* In the order of tick, then id, once finished. */
    size_t row_count, row_capacity;
    size_t *frame_starts; /* Indices into `rows`, and then row_count. */
    size_t frame_count, thing_count;
} trace;

typedef struct trace_frame {
    const trace_row *rows;
    size_t count;
} trace_frame;

/* Rows may be added in any order. Finish once, after the last. */
bool trace_add(trace *recording, const trace_row *row, problem *why);
bool trace_finish(trace *recording, problem *why);
void trace_free(trace *recording);

trace_frame trace_frame_at(const trace *recording, size_t index);
/* NULL if the frame has no row for the id. */
const trace_row *trace_find(trace_frame frame, int64_t id);

#endif
