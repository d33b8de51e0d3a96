#include "trace/trace.h"

#include <inttypes.h>
#include <stdlib.h>

bool trace_add(trace *recording, const trace_row *row, problem *why) {
    if (recording->row_count == recording->row_capacity) {
        size_t capacity = recording->row_capacity ? 2 * recording->row_capacity : 1024;
        trace_row *grown = realloc(recording->rows, capacity * sizeof *grown);
        if (!grown) return FAIL(why, "there is not enough memory for %zu rows", capacity);
        recording->rows = grown;
        recording->row_capacity = capacity;
    }
    recording->rows[recording->row_count++] = *row;
    return true;
}

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int by_id(const void *left, const void *right) {
    return compare(((const trace_row *)left)->id, ((const trace_row *)right)->id);
}

static int by_tick(const void *left, const void *right) {
    return compare(((const trace_row *)left)->tick, ((const trace_row *)right)->tick);
}

static int by_id_then_tick(const void *left, const void *right) {
    return by_id(left, right) ? by_id(left, right) : by_tick(left, right);
}

static int by_tick_then_id(const void *left, const void *right) {
    return by_tick(left, right) ? by_tick(left, right) : by_id(left, right);
}

static bool fail_on_repeat(const trace_row *a, const trace_row *b, problem *why) {
    const trace_row *earlier = a->line < b->line ? a : b;
    const trace_row *later = a->line < b->line ? b : a;
    return FAIL_AT(why, later->line,
                   "id %" PRId64 " already has a row for tick %" PRId64 ", on line %zu", a->id,
                   a->tick, earlier->line);
}

static bool mark_things(trace *recording, problem *why) {
    trace_row *rows = recording->rows;
    qsort(rows, recording->row_count, sizeof *rows, by_id_then_tick);
    for (size_t i = 0; i < recording->row_count; i++) {
        trace_row *row = &rows[i];
        row->first = i == 0 || row[-1].id != row->id;
        row->last = i + 1 == recording->row_count || row[1].id != row->id;
        if (!row->first && row[-1].tick == row->tick) return fail_on_repeat(row - 1, row, why);
        if (row->first) recording->thing_count++;
        row->thing = recording->thing_count - 1;
    }
    return true;
}

static bool mark_frames(trace *recording, problem *why) {
    trace_row *rows = recording->rows;
    qsort(rows, recording->row_count, sizeof *rows, by_tick_then_id);
    size_t *starts = calloc(recording->row_count + 1, sizeof *starts);
    if (!starts) return FAIL(why, "there is not enough memory for %zu rows", recording->row_count);
    for (size_t i = 0; i < recording->row_count; i++) {
        if (i == 0 || rows[i - 1].tick != rows[i].tick) starts[recording->frame_count++] = i;
    }
    starts[recording->frame_count] = recording->row_count;
    recording->frame_starts = starts;
    return true;
}

bool trace_finish(trace *recording, problem *why) {
    if (recording->row_count == 0) return FAIL(why, "it has no rows of tick,id,x,y,z");
    return mark_things(recording, why) && mark_frames(recording, why);
}

void trace_free(trace *recording) {
    free(recording->rows);
    free(recording->frame_starts);
    *recording = (trace){0};
}

trace_frame trace_frame_at(const trace *recording, size_t index) {
    const size_t *start = &recording->frame_starts[index];
    return (trace_frame){recording->rows + start[0], start[1] - start[0]};
}

const trace_row *trace_find(trace_frame frame, int64_t id) {
    return bsearch(&(trace_row){.id = id}, frame.rows, frame.count, sizeof *frame.rows, by_id);
}
