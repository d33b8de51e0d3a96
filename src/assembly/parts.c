/* Finding and spawning parts. */
#include "assembly/parts.h"

#include "base/error.h"
#include "world/access.h"
#include "world/journal.h"

#include <inttypes.h>
#include <string.h>

static const double FARTHEST = 1e9;

const baton_pose *bt_socket_of(const baton_world *world, const bt_row *row, uint32_t socket) {
    const bt_parts *parts = row->type->parts;
    const bt_kind *kind = bt_kind_of(world, row);
    const baton_pose *sockets = (const void *)(bt_kinds_of(parts) + parts->kind_count);
    return socket && socket <= kind->socket_count ? &sockets[kind->first_socket + socket - 1]
                                                  : NULL;
}

baton_result bt_find_part(const baton_world *world, baton_entity entity, bt_row **row) {
    BT_TRY(bt_access_row(world, entity, row));
    if ((*row)->type->parts) return BATON_OK;
    return BT_FAIL(BATON_ERROR_ARGUMENT,
                   "entity %" PRIu64
                   " is a \"%s\", which is not a part. Declare parts for that type.",
                   entity, (*row)->type->name);
}

static bool is_usable(double number) {
    return fabs(number) <= FARTHEST;
}

baton_result bt_accept_vector(baton_vec3 given, const char *what) {
    if (is_usable(given.x) && is_usable(given.y) && is_usable(given.z)) return BATON_OK;
    return BT_FAIL(BATON_ERROR_RANGE, "%s is (%g, %g, %g). Use finite numbers within %g.", what,
                   given.x, given.y, given.z, FARTHEST);
}

baton_result bt_accept_pose(const baton_pose *given, const char *what, baton_pose *pose) {
    *pose = BT_ORIGIN;
    if (!given) return BATON_OK;
    BT_TRY(bt_accept_vector(given->position, what));
    baton_quat q = given->rotation;
    double squared = bt_quat_dot(q, q);
    if (!is_usable(squared)) {
        return BT_FAIL(BATON_ERROR_RANGE, "%s has the rotation (%g, %g, %g, %g). Use a unit quat.",
                       what, q.x, q.y, q.z, q.w);
    }
    pose->position = given->position;
    if (squared > 1 / FARTHEST) pose->rotation = bt_unit_quat(q);
    return BATON_OK;
}

static baton_result spawn(baton_world *world, const bt_type *type, size_t kind,
                          const baton_pose *pose, baton_entity *part) {
    BT_TRY(baton_spawn(world, type->id, 0, part));
    BT_TRY(baton_set_int(world, *part, type->parts->fields[BT_PART_KIND], (int64_t)kind));
    return bt_row_write_pose(world, bt_world_row(world, *part), pose);
}

baton_result baton_spawn_part(baton_world *world, const char *kind, const baton_pose *pose,
                              baton_entity *part) {
    if (part) *part = 0;
    BT_REQUIRE(world);
    BT_REQUIRE(kind);
    BT_TRY(bt_access_as_host(world, "spawn a part"));
    baton_pose place;
    BT_TRY(bt_accept_pose(pose, "the part's pose", &place));
    const bt_layout *layout = bt_world_layout(world);
    for (const bt_type *type = layout->types; type < layout->types + layout->type_count; type++) {
        for (size_t i = 0; type->parts && i < type->parts->kind_count; i++) {
            if (strcmp(bt_kinds_of(type->parts)[i].name, kind) != 0) continue;
            baton_entity made = 0;
            bt_journal_mark mark = bt_journal_open(world);
            BT_TRY(bt_journal_finish(world, mark, spawn(world, type, i, &place, &made)));
            if (part) *part = made;
            return BATON_OK;
        }
    }
    return BT_FAIL(BATON_ERROR_NOT_FOUND, "there is no kind of part named \"%.80s\". Declare it.",
                   kind);
}
