/* The field's bytes are, for each viewpoint, an entity's id and three doubles. */
#include "world/viewpoints.h"

#include "base/error.h"
#include "world/access.h"
#include "world/cell.h"
#include "world/edits.h"
#include "world/state.h"

#include <inttypes.h>
#include <math.h>

enum {
    VIEWPOINT_BYTES = 32
};

static bool is_finite(const baton_vec3 *position) {
    return isfinite(position->x) && isfinite(position->y) && isfinite(position->z);
}

/* The bytes may have come from another host, or from a file. */
bool bt_chosen_viewpoint(const baton_world *world, const bt_row *record, size_t index,
                         baton_viewpoint *viewpoint) {
    if (!record || index >= BATON_MAX_VIEWPOINTS) return false;
    bt_span bytes = bt_cell_text(record->words + world->layout.own[BT_OWN_VIEWPOINTS]->offset);
    if (index >= bytes.length / VIEWPOINT_BYTES) return false;
    bt_reader reader = bt_reader_over(bytes.data + (index * VIEWPOINT_BYTES), VIEWPOINT_BYTES);
    viewpoint->entity = bt_read_u64(&reader);
    viewpoint->position.x = bt_read_double(&reader);
    viewpoint->position.y = bt_read_double(&reader);
    viewpoint->position.z = bt_read_double(&reader);
    return is_finite(&viewpoint->position);
}

bool bt_viewpoints_chosen_since(const baton_world *world, const bt_row *record, uint64_t revision) {
    return record && bt_field_revision(record, world->layout.own[BT_OWN_VIEWPOINTS]) > revision;
}

void bt_world_set_read_only(baton_world *world, bool read_only) {
    world->read_only = read_only;
}

static baton_result write_viewpoint(const baton_world *world, const baton_viewpoint *viewpoint,
                                    bt_writer *writer) {
    baton_vec3 position = viewpoint->entity ? (baton_vec3){0, 0, 0} : viewpoint->position;
    if (!is_finite(&position)) {
        return BT_FAIL(BATON_ERROR_RANGE,
                       "a viewpoint cannot be at (%g, %g, %g). Use finite numbers.", position.x,
                       position.y, position.z);
    }
    bt_row *row = NULL;
    if (viewpoint->entity) BT_TRY(bt_access_row(world, viewpoint->entity, &row));
    if (row && !row->type->position) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "entity %" PRIu64
                       " is a \"%s\", which has no position to see from. Mark one "
                       "of its fields as the position.",
                       row->id, row->type->name);
    }
    bt_write_u64(writer, viewpoint->entity);
    bt_write_double(writer, position.x);
    bt_write_double(writer, position.y);
    bt_write_double(writer, position.z);
    return BATON_OK;
}

baton_result baton_set_viewpoints(baton_world *world, baton_player player,
                                  const baton_viewpoint *viewpoints, size_t count) {
    BT_REQUIRE(world);
    if (count > 0) BT_REQUIRE(viewpoints);
    BT_TRY(bt_access_as_host(world, "choose a player's viewpoints"));
    BT_TRY(bt_access_player(world, player));
    if (!player) return BT_FAIL(BATON_ERROR_ARGUMENT, "player 0 is no player. Use a player's id.");
    if (count > BATON_MAX_VIEWPOINTS) {
        return BT_FAIL(BATON_ERROR_LIMIT, "a player can have %d viewpoints, and these are %zu.",
                       BATON_MAX_VIEWPOINTS, count);
    }
    uint8_t bytes[BATON_MAX_VIEWPOINTS * VIEWPOINT_BYTES];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    for (size_t i = 0; i < count; i++) BT_TRY(write_viewpoint(world, &viewpoints[i], &writer));
    bt_word cell[BT_MAX_CELL_WORDS];
    bt_cell_from_text((bt_span){bytes, writer.length}, cell);
    return bt_edit_cell(world, bt_world_row(world, player), world->layout.own[BT_OWN_VIEWPOINTS],
                        cell);
}
