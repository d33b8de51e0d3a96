/* All poses are worked in three dimensions, with portable maths. A vec2 lies in the x-y plane, so
 * an angle beside one turns about z; any other angle is a yaw, about y. */
#include "world/pose.h"

#include "base/error.h"
#include "base/numbers.h"
#include "world/cell.h"
#include "world/edits.h"
#include "world/ties.h"

#include <baton/maths.h>

void baton_pose_compose(const baton_pose *parent, const baton_pose *child, baton_pose *result) {
    if (parent && child && result) *result = bt_pose_after(parent, child);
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
    return bt_unit_quat((baton_quat){parts[0], parts[1], parts[2], parts[3]});
}

baton_pose bt_pose_of(const bt_type *type, const double position[4], const double rotation[4]) {
    return (baton_pose){{position[0], position[1], position[2]},
                        type->rotation ? rotation_of(type, rotation) : BT_ORIGIN.rotation};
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

baton_result bt_row_write_pose(baton_world *world, bt_row *row, const baton_pose *pose) {
    const bt_type *type = row->type;
    baton_vec3 at = pose->position;
    baton_quat q = pose->rotation;
    if (type->position) {
        BT_TRY(write_parts(world, row, type->position, (double[4]){at.x, at.y, at.z}));
    }
    if (!type->rotation) return BATON_OK;
    double parts[4] = {q.x, q.y, q.z, q.w};
    if (type->rotation->shape.kind == BATON_KIND_ANGLE) {
        baton_vec3 ahead = bt_turned(q, (baton_vec3){1, 0, 0});
        parts[0] = baton_atan2(is_flat(type) ? ahead.y : -ahead.z, ahead.x);
    }
    return write_parts(world, row, type->rotation, parts);
}

baton_result bt_row_reattach(baton_world *world, bt_row *row, baton_entity parent) {
    const bt_row *above = bt_world_row(world, parent);
    baton_pose pose;
    baton_pose frame = BT_ORIGIN;
    if (row->type->attached && above != bt_row_parent(world, row) &&
        bt_row_pose(world, row, &pose) && (!above || bt_row_pose(world, above, &frame))) {
        pose = bt_pose_within(&frame, &pose);
        BT_TRY(bt_row_write_pose(world, row, &pose));
    }
    return bt_edit_cell(world, row, row->type->parent, &(bt_word){.bits = parent});
}
