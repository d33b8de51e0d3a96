#include "movers.h"

#include <math.h>
#include <stdlib.h>

#include "must.h"
#include "wander.h"

static const double precision_m = 0.01;
/* A value is rounded by up to half a step, and a hair more in floating point. */
static const double tolerance_steps = 0.5001;

static baton_kind position_kind(const motion *moves) {
    return moves->yaws ? BATON_KIND_VEC2 : BATON_KIND_VEC3;
}

movers movers_create(const motion *moves) {
    const baton_type_config type = {.size = sizeof type, .name = "mover"};
    const baton_field_config position = {.size = sizeof position,
                                         .name = "position",
                                         .kind = position_kind(moves),
                                         .precision = precision_m,
                                         .position = 1};
    const baton_field_config yaw = {
        .size = sizeof yaw, .name = "yaw", .kind = BATON_KIND_ANGLE, .bits = WANDER_YAW_BITS};

    movers cast = {.moves = moves};
    cast.entities = must_allocate(moves->frames.thing_count, sizeof *cast.entities);
    cast.present = must_allocate(moves->frames.frame_count, sizeof *cast.present);
    must(baton_schema_create(NULL, &cast.schema));
    must(baton_schema_add_type(cast.schema, &type, &cast.type));
    must(baton_schema_add_field(cast.schema, cast.type, &position, &cast.position));
    if (moves->yaws) must(baton_schema_add_field(cast.schema, cast.type, &yaw, &cast.yaw));
    return cast;
}

void movers_destroy(movers *cast) {
    baton_schema_destroy(cast->schema);
    free(cast->entities);
    free(cast->present);
    *cast = (movers){0};
}

static double yaw_of(const motion *moves, const trace_row *row) {
    return moves->yaws[row - moves->frames.rows];
}

static void play_row(movers *cast, baton_world *world, const trace_row *row) {
    baton_entity *entity = &cast->entities[row->thing];
    const baton_value position = {
        .kind = position_kind(cast->moves),
        .as.numbers = {row->position.x, row->position.y, row->position.z}};
    if (row->first) must(baton_spawn(world, cast->type, 0, entity));
    must(baton_set(world, *entity, cast->position, &position));
    if (cast->yaw) must(baton_set_float(world, *entity, cast->yaw, yaw_of(cast->moves, row)));
}

void movers_play_next(movers *cast, baton_world *world) {
    const trace *frames = &cast->moves->frames;
    if (cast->played) {
        trace_frame before = trace_frame_at(frames, cast->played - 1);
        for (const trace_row *row = before.rows; row < before.rows + before.count; row++) {
            if (row->last) must(baton_despawn(world, cast->entities[row->thing]));
        }
    }
    trace_frame frame = trace_frame_at(frames, cast->played);
    for (size_t i = 0; i < frame.count; i++) play_row(cast, world, &frame.rows[i]);
    cast->present[cast->played++] = baton_count(world, cast->type);
}

static bool row_matches(const movers *cast, const baton_world *world, const trace_row *row) {
    baton_entity entity = cast->entities[row->thing];
    baton_value position;
    if (baton_get(world, entity, cast->position, &position) != BATON_OK) return false;
    const double sent[] = {row->position.x, row->position.y, row->position.z};
    for (size_t axis = 0; axis < (position.kind == BATON_KIND_VEC2 ? 2U : 3U); axis++) {
        if (fabs(position.as.numbers[axis] - sent[axis]) > tolerance_steps * precision_m)
            return false;
    }
    if (!cast->yaw) return true;

    double yaw;
    must(baton_get_float(world, entity, cast->yaw, &yaw));
    double error_turns = remainder((yaw - yaw_of(cast->moves, row)) / (2 * acos(-1)), 1);
    return fabs(error_turns) <= ldexp(tolerance_steps, -WANDER_YAW_BITS);
}

bool movers_match(const movers *cast, const baton_world *world, size_t index) {
    trace_frame frame = trace_frame_at(&cast->moves->frames, index);
    for (size_t i = 0; i < frame.count; i++) {
        if (!row_matches(cast, world, &frame.rows[i])) return false;
    }
    return baton_count(world, cast->type) == cast->present[index];
}
