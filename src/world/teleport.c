/* A teleport is any change of a type's teleport field. */
#include "base/error.h"
#include "world/access.h"

#include <baton/drawn.h>

baton_result baton_teleport(baton_world *world, baton_entity entity) {
    bt_row *row;
    BT_TRY(bt_access_row(world, entity, &row));
    const bt_field *field = row->type->teleport;
    if (!field) {
        return BT_FAIL(
            BATON_ERROR_ARGUMENT,
            "type \"%s\" cannot teleport. Give it an int field that is marked `teleport`.",
            row->type->name);
    }
    int64_t count = bt_row_lane(row, field, 0);
    return baton_set_int(world, entity, field->id,
                         count < field->shape.highest ? count + 1 : field->shape.lowest);
}
