/* All poses are worked in three dimensions, with portable maths. A vec2 lies in the x-y plane, so
 * an angle beside one turns about z; any other angle is a yaw, about y. */
#include "world/pose.h"

#include "base/error.h"
#include "base/numbers.h"
#include "world/cell.h"
#include "world/edits.h"
#include "world/ties.h"

#include <baton/maths.h>

#include <math.h>

static const baton_pose ORIGIN = {.rotation.w = 1};

static baton_quat product(baton_quat a, baton_quat b) {
    return (baton_quat){(a.w * b.x) + (a.x * b.w) + (a.y * b.z) - (a.z * b.y),
                        (a.w * b.y) - (a.x * b.z) + (a.y * b.w) + (a.z * b.x),
                        (a.w * b.z) + (a.x * b.y) - (a.y * b.x) + (a.z * b.w),
                        (a.w * b.w) - (a.x * b.x) - (a.y * b.y) - (a.z * b.z)};
}

static baton_quat reverse(baton_quat q) {
    return (baton_quat){-q.x, -q.y, -q.z, q.w};
}

static baton_vec3 turned(baton_quat by, baton_vec3 v) {
    baton_quat q = product(product(by, (baton_quat){v.x, v.y, v.z, 0}), reverse(by));
    return (baton_vec3){q.x, q.y, q.z};
}

void baton_pose_compose(const baton_pose *parent, const baton_pose *child, baton_pose *result) {
    if (!parent || !child || !result) return;
    baton_vec3 from = parent->position;
    baton_vec3 along = turned(parent->rotation, child->position);
    *result = (baton_pose){{from.x + along.x, from.y + along.y, from.z + along.z},
                           product(parent->rotation, child->rotation)};
}

static baton_pose relative_to(const baton_pose *parent, const baton_pose *pose) {
    baton_vec3 from = parent->position;
    baton_vec3 to = pose->position;
    baton_quat back = reverse(parent->rotation);
    return (baton_pose){turned(back, (baton_vec3){to.x - from.x, to.y - from.y, to.z - from.z}),
                        product(back, pose->rotation)};
}

static bool is_flat(const bt_type *type) {
    return type->position && type->position->shape.kind == BATON_KIND_VEC2;
}

static baton_quat rotation_of(const bt_type *type, const double *parts) {
    if (type->rotation->shape.kind == BATON_KIND_ANGLE) {
        double sine = baton_sin(parts[0] / 2);
        bool flat = is_flat(type);
        return (baton_quat){0, flat ? 0 : sine, flat ? sine : 0, baton_cos(parts[0] / 2)};
    }
    baton_quat q = {parts[0], parts[1], parts[2], parts[3]};
    double length = sqrt((q.x * q.x) + (q.y * q.y) + (q.z * q.z) + (q.w * q.w));
    return (baton_quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

baton_pose bt_pose_of(const bt_type *type, const double position[4], const double rotation[4]) {
    return (baton_pose){{position[0], position[1], position[2]},
                        type->rotation ? rotation_of(type, rotation) : ORIGIN.rotation};
}

static void read_parts(const bt_row *row, const bt_field *field, double parts[4]) {
    for (uint32_t i = 0; field && i < field->shape.part_count; i++)
        parts[i] = bt_row_part(row, field, i);
}

baton_pose bt_row_own_pose(const bt_row *row) {
    double position[4] = {0};
    double rotation[4] = {0};
    read_parts(row, row->type->position, position);
    read_parts(row, row->type->rotation, rotation);
    return bt_pose_of(row->type, position, rotation);
}

bool bt_row_pose(const baton_world *world, const bt_row *row, baton_pose *pose) {
    *pose = bt_row_own_pose(row);
    for (int depth = 0; bt_row_is_attached(row); depth++) {
        row = bt_row_parent(world, row);
        if (!row || depth == BATON_MAX_ANCESTORS) return false;
        baton_pose above = bt_row_own_pose(row);
        baton_pose_compose(&above, pose, pose);
    }
    return true;
}

/* A value that the field cannot hold even so, which only an overflow gives, leaves it as it is. */
static baton_result write_parts(baton_world *world, bt_row *row, const bt_field *field,
                                const double parts[4]) {
    const bt_shape *shape = &field->shape;
    baton_value value = {.kind = shape->kind};
    for (uint32_t i = 0; i < shape->part_count; i++) {
        value.as.numbers[i] = BT_MAX(shape->min, BT_MIN(parts[i], shape->max));
    }
    bt_word cell[BT_MAX_CELL_WORDS];
    if (bt_cell_from_value(shape, &value, cell) != BATON_OK) return BATON_OK;
    return bt_edit_cell(world, row, field, cell);
}

static baton_result write_pose(baton_world *world, bt_row *row, const baton_pose *pose) {
    const bt_type *type = row->type;
    baton_vec3 at = pose->position;
    baton_quat q = pose->rotation;
    if (type->position) {
        BT_TRY(write_parts(world, row, type->position, (double[4]){at.x, at.y, at.z}));
    }
    if (!type->rotation) return BATON_OK;
    double parts[4] = {q.x, q.y, q.z, q.w};
    if (type->rotation->shape.kind == BATON_KIND_ANGLE) {
        baton_vec3 ahead = turned(q, (baton_vec3){1, 0, 0});
        parts[0] = baton_atan2(is_flat(type) ? ahead.y : -ahead.z, ahead.x);
    }
    return write_parts(world, row, type->rotation, parts);
}

baton_result bt_row_reattach(baton_world *world, bt_row *row, baton_entity parent) {
    const bt_row *above = bt_world_row(world, parent);
    baton_pose pose;
    baton_pose frame = ORIGIN;
    if (row->type->attached && above != bt_row_parent(world, row) &&
        bt_row_pose(world, row, &pose) && (!above || bt_row_pose(world, above, &frame))) {
        pose = relative_to(&frame, &pose);
        BT_TRY(write_pose(world, row, &pose));
    }
    return bt_edit_cell(world, row, row->type->parent, &(bt_word){.bits = parent});
}
