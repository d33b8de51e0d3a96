/* Shapes, and the rounding of motion to lanes and back.
 *
 * Rounding uses only operations that IEEE 754 defines to the bit: the four of arithmetic, square
 * root and remainder. */
#include "world/shape.h"

#include "base/numbers.h"

#include <float.h>
#include <math.h>

/* Up to here, the two roundings of lane to value to lane stay far below half a step. */
#define LARGEST_LANE 0x1p48
#define TURN 6.283185307179586

enum {
    QUATS_AT_ONCE = 32
};

static int64_t nearest(double value) {
    return (int64_t)(value + copysign(0.5, value));
}

static void shape_numbers(bt_shape *shape, const baton_field_config *config, uint32_t parts) {
    double largest = config->precision > 0 ? LARGEST_LANE * config->precision : DBL_MAX;
    bool ranged = config->min != 0 || config->max != 0;
    shape->part_count = parts;
    shape->min = ranged ? BT_MAX(config->min, -largest) : -largest;
    shape->max = ranged ? BT_MIN(config->max, largest) : largest;
    if (config->precision == 0 || shape->min > shape->max) return;

    shape->lane_count = parts;
    shape->step = config->precision;
    shape->lowest = nearest(shape->min / shape->step);
    shape->highest = nearest(shape->max / shape->step);
    /* 7 / 100 is the double that a person means by 0.07, and 7 * 0.01 is not. */
    double steps = (double)nearest(1 / shape->step);
    if (steps > 0 && 1 / steps == shape->step) shape->steps_per_unit = steps;
}

static void shape_angle(bt_shape *shape, uint32_t bits) {
    shape->lane_count = shape->part_count = 1;
    shape->wrap_bits = bits;
    shape->highest = (INT64_C(1) << (bits - 1)) - 1;
    shape->lowest = -shape->highest - 1;
    shape->step = TURN / (double)(INT64_C(1) << bits);
}

/* No part of a unit quaternion but the largest is above 1 / sqrt(2). */
static void shape_quat(bt_shape *shape, uint32_t bits) {
    shape->lane_count = shape->part_count = 4;
    shape->highest = (INT64_C(1) << (bits - 1)) - 1;
    shape->lowest = -shape->highest;
    shape->step = 1 / sqrt((double)(2 * shape->highest * shape->highest));
}

static void shape_int(bt_shape *shape, const baton_field_config *config) {
    bool ranged = config->int_min != 0 || config->int_max != 0;
    shape->lane_count = 1;
    shape->lowest = ranged ? config->int_min : INT64_MIN;
    shape->highest = ranged ? config->int_max : INT64_MAX;
}

bt_shape bt_shape_of(const baton_field_config *config) {
    bt_shape shape = {.kind = config->kind,
                      .max_bytes = config->max_bytes,
                      .min = -DBL_MAX,
                      .max = DBL_MAX,
                      .enum_names = config->enum_names};
    switch (config->kind) {
    case BATON_KIND_BOOL: shape.highest = 1; break;
    case BATON_KIND_INT: shape_int(&shape, config); break;
    case BATON_KIND_FLOAT: shape_numbers(&shape, config, 1); break;
    case BATON_KIND_VEC2: shape_numbers(&shape, config, 2); break;
    case BATON_KIND_VEC3: shape_numbers(&shape, config, 3); break;
    case BATON_KIND_ANGLE: shape_angle(&shape, config->bits); break;
    case BATON_KIND_QUAT: shape_quat(&shape, config->bits); break;
    case BATON_KIND_ENUM: shape.highest = (int64_t)config->enum_count - 1; break;
    case BATON_KIND_ENTITY:
    case BATON_KIND_PLAYER: shape.highest = INT64_MAX; break;
    default: break;
    }
    shape.words = bt_kind_is_text(shape.kind) ? 2 : BT_MAX(shape.lane_count + shape.part_count, 1);
    return shape;
}

/* The square, in steps, of the part that the lanes leave out. */
static int64_t largest_squared(const bt_shape *shape, const int64_t *lanes) {
    return 2 * shape->highest * shape->highest - lanes[1] * lanes[1] - lanes[2] * lanes[2] -
           lanes[3] * lanes[3];
}

/* Whether the part left out is the first of the largest, so that rounding picks it again. */
static bool leaves_out_largest(const bt_shape *shape, const int64_t *lanes) {
    int64_t largest = largest_squared(shape, lanes);
    for (int64_t lane = 1; lane < 4; lane++) {
        int64_t squared = lanes[lane] * lanes[lane];
        if (squared > largest || (squared == largest && lane <= lanes[0])) return false;
    }
    return true;
}

/* Dividing by the largest makes it positive, and keeps the squares from overflowing. Sets the
 * first lane and `others`, and returns the steps in one unit of those. */
static inline double scale_quat(const bt_shape *shape, bt_word *cell, double *others) {
    const bt_word *parts = cell + 4;
    int largest = 0;
    for (int i = 1; i < 4; i++) {
        largest = fabs(parts[i].number) > fabs(parts[largest].number) ? i : largest;
    }
    double sum = 1;
    for (int i = 0; i < 3; i++) {
        others[i] = parts[i + (i >= largest)].number / parts[largest].number;
        sum += others[i] * others[i];
    }
    cell[0].integer = largest;
    return 1 / (sqrt(sum) * shape->step);
}

static inline void round_quat(const bt_shape *shape, const double *others, double steps,
                              bt_word *cell) {
    int64_t lanes[4] = {cell[0].integer};
    for (int i = 0; i < 3; i++) lanes[i + 1] = nearest(others[i] * steps);
    /* Near a tie, rounding can lift a rival above the part left out. */
    while (!leaves_out_largest(shape, lanes)) {
        int rival = 1;
        for (int lane = 2; lane < 4; lane++) {
            if (lanes[lane] * lanes[lane] > lanes[rival] * lanes[rival]) rival = lane;
        }
        lanes[rival] += lanes[rival] > 0 ? -1 : 1;
    }
    for (int i = 1; i < 4; i++) cell[i].integer = lanes[i];
}

static void restore_quat(const bt_shape *shape, bt_word *cell) {
    const int64_t lanes[] = {cell[0].integer, cell[1].integer, cell[2].integer, cell[3].integer};
    double whole = sqrt((double)(2 * shape->highest * shape->highest));
    bt_word *parts = cell + 4;
    parts[lanes[0]].number = sqrt((double)largest_squared(shape, lanes)) / whole;
    for (int lane = 1; lane < 4; lane++) {
        parts[lane > lanes[0] ? lane : lane - 1].number = (double)lanes[lane] / whole;
    }
}

void bt_lanes_from_parts(const bt_shape *shape, bt_word *cell) {
    const bt_word *parts = cell + shape->lane_count;
    if (shape->kind == BATON_KIND_QUAT) {
        double others[3];
        double steps = scale_quat(shape, cell, others);
        round_quat(shape, others, steps, cell);
    } else if (shape->kind == BATON_KIND_ANGLE) {
        double angle = parts[0].number;
        int64_t steps = nearest((fabs(angle) < TURN ? angle : fmod(angle, TURN)) / shape->step);
        cell[0].integer = bt_wrap_lane(steps, shape->wrap_bits);
    } else {
        for (uint32_t i = 0; i < shape->lane_count; i++) {
            cell[i].integer = nearest(parts[i].number / shape->step);
        }
    }
}

/* A quat's divisions and root wait on one another, so several are begun before any is finished. */
static void round_quats(const bt_shape *shape, bt_word *cells, size_t count) {
    double others[QUATS_AT_ONCE][3];
    double steps[QUATS_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        steps[i] = scale_quat(shape, cells + (i * BT_MAX_CELL_WORDS), others[i]);
    for (size_t i = 0; i < count; i++)
        round_quat(shape, others[i], steps[i], cells + (i * BT_MAX_CELL_WORDS));
}

void bt_lanes_of_many(const bt_shape *shape, bt_word *cells, size_t count) {
    if (shape->kind != BATON_KIND_QUAT) {
        for (size_t i = 0; i < count; i++)
            bt_lanes_from_parts(shape, cells + (i * BT_MAX_CELL_WORDS));
        return;
    }
    for (size_t at = 0; at < count; at += QUATS_AT_ONCE) {
        round_quats(shape, cells + (at * BT_MAX_CELL_WORDS), BT_MIN(count - at, QUATS_AT_ONCE));
    }
}

void bt_parts_from_lanes(const bt_shape *shape, bt_word *cell) {
    if (shape->kind == BATON_KIND_QUAT) {
        restore_quat(shape, cell);
        return;
    }
    for (uint32_t i = 0; i < shape->lane_count; i++) {
        double steps = (double)cell[i].integer;
        double part =
            shape->steps_per_unit > 0 ? steps / shape->steps_per_unit : steps * shape->step;
        /* An end of the range need not be a multiple of the step. It rounds to the same lane. */
        cell[shape->lane_count + i].number = BT_MAX(shape->min, BT_MIN(part, shape->max)) + 0.0;
    }
}

bool bt_lanes_valid(const bt_shape *shape, const int64_t *lanes) {
    bool quat = shape->kind == BATON_KIND_QUAT;
    for (uint32_t i = quat ? 1 : 0; i < shape->lane_count; i++) {
        if (lanes[i] < shape->lowest || lanes[i] > shape->highest) return false;
    }
    return !quat || (lanes[0] >= 0 && lanes[0] < 4 && leaves_out_largest(shape, lanes));
}
