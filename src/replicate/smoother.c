/* What is drawn is a point on a field's trail, plus an error that fades. Whenever news would move
 * that point, because it came late or from a new host, the difference goes into the error; so
 * nothing jumps but a teleport. */
#include "replicate/smoother.h"

#include "base/memory.h"
#include "replicate/trail.h"
#include "world/cell.h"

#include <math.h>

enum {
    REACH_US = 100000, /* Of extrapolation. */
    FADE_US = 100000,
    LONGEST_SPARSE_GAP_US = 500000,
    UNREAD_US = 2000000
};

static const double LEAST_STRAY = 1e-4;

typedef struct bt_followed {
    uint64_t key;
    baton_entity entity;
    const bt_field *field;
    uint64_t read_us;
    uint64_t revision;                   /* The field's, at the last stop. */
    uint64_t teleports, parent, spawned; /* As last seen. */
    /* An entity that is sent less often than the rest is drawn further behind. */
    bool sparse;
    double behind_ticks;
    bt_parts error;
    uint64_t error_us;
    bt_trail trail;
} followed;

/* All that decides where on its trail a field is drawn. */
typedef struct moment {
    double drawn_tick, newest_tick, reach_ticks;
    uint64_t now_us;
} moment;

static moment moment_of(const bt_smoother *smoother, uint64_t now_us) {
    const bt_view_clock *clock = &smoother->clock;
    return (moment){bt_view_clock_drawn_tick(clock, now_us), (double)clock->newest_tick,
                    smoother->still ? 0 : REACH_US / clock->tick_us, now_us};
}

/* Only what was moving in the newest state is taken to be moving still. */
static bt_parts trail_point(const followed *self, const moment *when) {
    bool moving = bt_trail_last(&self->trail)->tick == when->newest_tick;
    return bt_trail_at(&self->trail, when->drawn_tick - self->behind_ticks,
                       moving ? when->reach_ticks : 0);
}

static bt_parts drawn_point(const followed *self, const moment *when) {
    bt_parts point = trail_point(self, when);
    uint64_t age_us = when->now_us - self->error_us;
    if (age_us >= FADE_US) return point;
    return bt_parts_plus(&point, 1 - ((double)age_us / FADE_US), &self->error);
}

/* `was` and `was_drawn` are the two points just before the news. */
static void absorb(followed *self, const bt_parts *was, const bt_parts *was_drawn,
                   const moment *when) {
    bt_parts point = trail_point(self, when);
    bool moved = false;
    for (size_t i = 0; i < BT_MAX_PARTS; i++) moved |= point.of[i] != was->of[i];
    if (!moved) return;
    bt_parts from = bt_parts_near(self->trail.kind, was_drawn, &point);
    self->error = bt_parts_plus(&from, -1, &point);
    self->error_us = when->now_us;
}

static bt_parts parts_of(const bt_row *row, const bt_field *field) {
    bt_parts parts = {0};
    for (uint32_t i = 0; i < field->shape.part_count; i++) parts.of[i] = bt_row_part(row, field, i);
    return parts;
}

static uint64_t bits_of(const bt_row *row, const bt_field *field) {
    return field ? row->words[field->offset].bits : 0;
}

static uint64_t frame_of_reference(const bt_row *row) {
    return row->type->attached ? bits_of(row, row->type->parent) : 0;
}

static void begin_trail(followed *self, const bt_row *row, double tick) {
    bt_parts parts = parts_of(row, self->field);
    bt_trail_start(&self->trail, self->field->shape.kind, tick, &parts);
    self->revision = bt_field_revision(row, self->field);
    self->teleports = bits_of(row, row->type->teleport);
    self->parent = frame_of_reference(row);
    self->spawned = row->spawned;
    self->sparse = false;
    self->behind_ticks = 0;
    self->error_us = 0;
}

/* A field that states have passed over was either at rest or waiting its turn. Twice running, and
 * not for long, is taken for waiting. Returns when it began to move. */
static double judge_gap(followed *self, const bt_view_clock *clock, const moment *before) {
    double last_tick = bt_trail_last(&self->trail)->tick;
    double tick = (double)clock->newest_tick;
    double gap_ticks = tick - last_tick;
    bool passed_over = last_tick < before->newest_tick || before->reach_ticks == 0;
    bool sparse = passed_over && gap_ticks * clock->tick_us <= LONGEST_SPARSE_GAP_US;
    uint32_t own_rate_hz = self->field->type->send_rate_hz;
    bool in_turn = passed_over && own_rate_hz && gap_ticks * clock->tick_us <= 2e6 / own_rate_hz;
    bool waited = in_turn || (sparse && self->sparse);
    self->sparse = sparse;
    self->behind_ticks = waited ? fmax(gap_ticks - clock->interval_ticks, self->behind_ticks * 0.9)
                                : self->behind_ticks / 2;
    if (waited || !passed_over) return last_tick;
    return fmax(before->reach_ticks == 0 ? tick - clock->interval_ticks : before->newest_tick,
                last_tick);
}

/* False if it has jumped to where it is now drawn. */
static bool extend_trail(followed *self, const bt_row *row, const bt_view_clock *clock,
                         const moment *before) {
    uint64_t teleports = bits_of(row, row->type->teleport);
    bool jump = teleports != self->teleports;
    if (!jump && bt_field_revision(row, self->field) == self->revision) return true;
    self->teleports = teleports;
    self->revision = bt_field_revision(row, self->field);

    double start_tick = judge_gap(self, clock, before);
    double needed_tick = before->drawn_tick - self->behind_ticks;
    const bt_stop *last = bt_trail_last(&self->trail);
    if (start_tick > last->tick) {
        bt_trail_add(&self->trail, (bt_stop){start_tick, last->parts, false}, needed_tick);
    }
    double tick = (double)clock->newest_tick;
    bt_trail_add(&self->trail, (bt_stop){tick, parts_of(row, self->field), jump}, needed_tick);
    return !jump || needed_tick < tick;
}

static void forget(bt_smoother *smoother, size_t place) {
    followed *gone = &smoother->followed.items[place];
    bt_id_map_remove(&smoother->places, gone->key);
    if (place == --smoother->followed.count) return;
    *gone = smoother->followed.items[smoother->followed.count];
    *bt_id_map_find(&smoother->places, gone->key) = (uint32_t)place;
}

void bt_smoother_free(const baton_allocator *allocator, bt_smoother *smoother) {
    bt_free(allocator, smoother->followed.items);
    bt_id_map_free(allocator, &smoother->places);
    *smoother = (bt_smoother){0};
}

void bt_smoother_note_state(bt_smoother *smoother, const baton_world *world,
                            const bt_state_mark *state, uint64_t now_us) {
    bool new_host = state->term != smoother->term;
    if (!new_host && state->tick <= smoother->clock.newest_tick) return;
    moment before = smoother->term ? moment_of(smoother, now_us) : (moment){0};
    if (new_host) {
        bt_view_clock_start(&smoother->clock, state->tick_rate_hz, state->state_rate_hz,
                            state->tick, now_us);
    } else {
        bt_view_clock_note(&smoother->clock, state->tick, now_us);
    }
    smoother->term = state->term;
    smoother->still = false;
    moment after = moment_of(smoother, now_us);

    for (size_t place = smoother->followed.count; place-- > 0;) {
        followed *self = &smoother->followed.items[place];
        const bt_row *row = bt_world_row(world, self->entity);
        if (!row || now_us - self->read_us > UNREAD_US) {
            forget(smoother, place);
            continue;
        }
        bt_parts was = trail_point(self, &before);
        bt_parts was_drawn = drawn_point(self, &before);
        /* An authored entity keeps its id when it is made afresh. */
        bool glides =
            self->parent == frame_of_reference(row) && (new_host || self->spawned == row->spawned);
        if (new_host || !glides) {
            glides = glides && self->teleports == bits_of(row, row->type->teleport);
            begin_trail(self, row, after.newest_tick);
        } else {
            glides = extend_trail(self, row, &smoother->clock, &before);
        }
        if (glides) absorb(self, &was, &was_drawn, &after);
    }
}

void bt_smoother_note_still(bt_smoother *smoother, uint64_t now_us) {
    if (smoother->still || !smoother->term) return;
    moment before = moment_of(smoother, now_us);
    smoother->still = true;
    moment after = moment_of(smoother, now_us);
    for (size_t place = 0; place < smoother->followed.count; place++) {
        followed *self = &smoother->followed.items[place];
        bt_parts was = trail_point(self, &before);
        bt_parts was_drawn = drawn_point(self, &before);
        absorb(self, &was, &was_drawn, &after);
    }
}

/* NULL if memory ran out. */
static followed *follow(const baton_allocator *allocator, bt_smoother *smoother, const bt_row *row,
                        const bt_field *field) {
    uint64_t key = (uint64_t)row->slot << 32 | field->id;
    const uint32_t *place = bt_id_map_find(&smoother->places, key);
    if (!place) {
        if (!BT_RESERVE(allocator, smoother->followed, smoother->followed.count + 1) ||
            !bt_id_map_put(allocator, &smoother->places, key, (uint32_t)smoother->followed.count)) {
            return NULL;
        }
        smoother->followed.items[smoother->followed.count++] =
            (followed){.key = key, .field = field};
    }
    followed *self = &smoother->followed.items[place ? *place : smoother->followed.count - 1];
    if (self->entity != row->id || self->parent != frame_of_reference(row)) {
        self->entity = row->id;
        begin_trail(self, row, (double)smoother->clock.newest_tick);
    }
    return self;
}

baton_result bt_smoother_read(const baton_allocator *allocator, bt_smoother *smoother,
                              const bt_row *row, const bt_field *field, uint64_t now_us,
                              baton_value *value) {
    followed *self = smoother->term ? follow(allocator, smoother, row, field) : NULL;
    if (!self) {
        *value = bt_cell_value(&field->shape, &row->words[field->offset]);
        return smoother->term ? BATON_ERROR_MEMORY : BATON_OK;
    }
    self->read_us = now_us;
    moment when = moment_of(smoother, now_us);
    bt_parts parts = drawn_point(self, &when);
    *value = bt_parts_value(field->shape.kind, &parts);
    return BATON_OK;
}

size_t bt_smoother_strays(const bt_smoother *smoother, uint64_t now_us, bt_stray *strays,
                          size_t capacity) {
    moment when = moment_of(smoother, now_us);
    size_t count = 0;
    for (size_t i = 0; i < smoother->followed.count; i++) {
        const followed *self = &smoother->followed.items[i];
        bt_stray stray = {self->entity, self->field, drawn_point(self, &when), 0};
        bt_parts level = bt_trail_at(&self->trail, when.drawn_tick, 0);
        for (size_t part = 0; part < BT_MAX_PARTS; part++)
            stray.distance += fabs(stray.drawn.of[part] - level.of[part]);
        if (!(stray.distance > LEAST_STRAY)) continue;
        size_t place = count;
        count += count < capacity;
        for (; place > 0 && strays[place - 1].distance < stray.distance; place--) {
            if (place < capacity) strays[place] = strays[place - 1];
        }
        if (place < capacity) strays[place] = stray;
    }
    return count;
}
