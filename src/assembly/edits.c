/* Making edits, first to a graph and then to the world. */
#include "assembly/edits.h"

#include "assembly/settle.h"
#include "base/error.h"
#include "world/access.h"
#include "world/journal.h"

#include <inttypes.h>

/* How nearly a joint that closes a loop must fit: a centimetre, and about a degree. */
static const double SLACK = 0.01;
static const double LEAST_AGREEMENT = 0.99996;

static const baton_vec3 Z = {0, 0, 1};

static bool is_zero(baton_vec3 vector) {
    return vector.x == 0 && vector.y == 0 && vector.z == 0;
}

/* What would be ignored is a mistake, and would mislead the game's rules. */
static const char *find_surplus(const baton_edit *edit) {
    baton_quat turn = edit->place.rotation;
    if (edit->b && !bt_edit_names_two(edit) && edit->kind != BATON_EDIT_CARRY)
        return "this kind of edit takes one part. Give each part an edit of its own.";
    if ((edit->socket_a || edit->placed) && !bt_edit_joins(edit))
        return "only a weld or a hinge takes sockets or a place. Leave them out.";
    if (!edit->placed &&
        !(is_zero(edit->place.position) && is_zero((baton_vec3){turn.x, turn.y, turn.z})))
        return "the edit has a place, but `placed` is 0. Set that too.";
    if (!(is_zero(edit->pivot) && is_zero(edit->axis)) &&
        (edit->kind != BATON_EDIT_HINGE || edit->socket_a))
        return "only a hinge without sockets takes a pivot or an axis. Leave them out.";
    return NULL;
}

baton_result bt_check_edit(const baton_edit *edit) {
    if (edit->kind < BATON_EDIT_WELD || edit->kind > BATON_EDIT_UNANCHOR) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "%d is no kind of edit. Use a BATON_EDIT value.",
                       (int)edit->kind);
    }
    if (edit->reserved[0] || edit->reserved[1] || edit->reserved[2] || edit->reserved[3]) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "an edit's `reserved` must be zero.");
    }
    if (bt_edit_names_two(edit) && edit->a == edit->b) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "a part cannot be joined to itself.");
    }
    if (!edit->socket_a != !edit->socket_b || (edit->socket_a && edit->placed)) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "a joint takes a socket of each part, or a place, or neither.");
    }
    const char *surplus = find_surplus(edit);
    if (surplus) return BT_FAIL(BATON_ERROR_ARGUMENT, "%s", surplus);
    baton_pose place;
    BT_TRY(bt_accept_pose(&edit->place, "the place", &place));
    BT_TRY(bt_accept_vector(edit->pivot, "the pivot"));
    return bt_accept_vector(edit->axis, "the axis");
}

baton_result bt_blame_edit(baton_result result, size_t index, size_t count) {
    if (result == BATON_OK || count == 1) return result;
    return BT_FAIL(result, "edit %zu of %zu: %s", index + 1, count, baton_error_text());
}

static baton_result find_node(bt_graph *graph, baton_entity part, uint32_t *node) {
    bt_row *row;
    BT_TRY(bt_find_part(graph->world, part, &row));
    BT_TRY(bt_graph_load(graph, row, node));
    if (!graph->nodes.items[*node].removed) return BATON_OK;
    return BT_FAIL(BATON_ERROR_STALE, "an earlier edit removes part %" PRIu64 ".", part);
}

/* The joint that the edit asks for, and where `b` then lies from `a`. Its sockets exist. */
static bt_label plan(const bt_graph *graph, const baton_edit *edit, const bt_node *a,
                     const bt_node *b) {
    bt_label label = {
        .joint = {.hinge = edit->kind == BATON_EDIT_HINGE,
                  .sockets = {edit->socket_a, edit->socket_b}},
        .pose = bt_pose_within(&bt_motion_of(graph, a)->pose, &bt_motion_of(graph, b)->pose)};
    bt_joint *joint = &label.joint;
    double length = sqrt(bt_dot(edit->axis, edit->axis));
    joint->pivots[0] = edit->pivot;
    joint->axes[0] = length > 1e-9 ? bt_times(edit->axis, 1 / length) : Z;
    if (edit->placed) bt_accept_pose(&edit->place, "", &label.pose);
    if (edit->socket_a) {
        const baton_pose *socket = bt_socket_of(graph->world, a->row, edit->socket_a);
        baton_pose facing = bt_pose_after(socket, &(baton_pose){.rotation.z = 1});
        baton_pose back = bt_pose_inverse(bt_socket_of(graph->world, b->row, edit->socket_b));
        label.pose = bt_pose_after(&facing, &back);
        joint->pivots[0] = socket->position;
        joint->axes[0] = bt_turned(socket->rotation, Z);
    }
    joint->pivots[1] =
        bt_pose_within(&label.pose, &(baton_pose){.position = joint->pivots[0]}).position;
    joint->axes[1] = bt_turned(bt_reverse(label.pose.rotation), joint->axes[0]);
    return label;
}

static bool lies_at(const baton_pose *pose, const baton_pose *wanted) {
    baton_vec3 gap = bt_minus(pose->position, wanted->position);
    return bt_dot(gap, gap) <= SLACK * SLACK &&
           fabs(bt_quat_dot(pose->rotation, wanted->rotation)) >= LEAST_AGREEMENT;
}

/* Moves `b`, and all that is joined to it, to `place` from `a`. */
static baton_result snap(bt_graph *graph, uint32_t a, uint32_t b, const baton_pose *place) {
    bt_node *nodes = graph->nodes.items;
    const baton_pose from = graph->motions.items[b].pose;
    baton_pose to = bt_pose_after(&graph->motions.items[a].pose, place);
    to.rotation = bt_unit_quat(to.rotation);
    bt_graph_search(graph, b, true);
    const char *held =
        nodes[a].visit == graph->visit ? "joined to the other by way of more parts" : NULL;
    for (size_t i = 0; !held && i < graph->found.count; i++) {
        if (nodes[graph->found.items[i]].anchored) held = "anchored";
    }
    if (held && lies_at(&from, &to)) return BATON_OK;
    if (held) {
        return BT_FAIL(BATON_ERROR_STATE, "that %s cannot be moved into place, since it is %s.",
                       bt_kind_of(graph->world, nodes[b].row)->name, held);
    }
    for (size_t i = 0; i < graph->found.count; i++) {
        bt_node *node = &nodes[graph->found.items[i]];
        baton_pose offset = bt_pose_within(&from, &bt_motion_of(graph, node)->pose);
        bt_motion_of(graph, node)->pose = bt_pose_after(&to, &offset);
        node->moved = true;
    }
    return BATON_OK;
}

static baton_result join_again(const bt_link *link, uint32_t a, const baton_edit *edit) {
    bool same_sockets = link->sockets[link->ends[0] != a] == edit->socket_a &&
                        link->sockets[link->ends[0] == a] == edit->socket_b;
    if (link->hinge == (edit->kind == BATON_EDIT_HINGE) && (same_sockets || !edit->socket_a))
        return BATON_OK;
    return BT_FAIL(BATON_ERROR_STATE,
                   "the two are already %s in another way. Cut that joint first.",
                   link->hinge ? "hinged" : "welded");
}

static baton_result join(bt_graph *graph, const baton_edit *edit, uint32_t a, uint32_t b) {
    const bt_link *link = bt_graph_link(graph, a, b);
    if (link) return join_again(link, a, edit);
    BT_TRY(bt_graph_check_socket(graph, a, edit->socket_a));
    BT_TRY(bt_graph_check_socket(graph, b, edit->socket_b));
    bt_label label = plan(graph, edit, &graph->nodes.items[a], &graph->nodes.items[b]);
    if (edit->socket_a || edit->placed) BT_TRY(snap(graph, a, b, &label.pose));
    uint8_t bytes[1 + BT_MAX_LABEL_BYTES];
    bt_writer writer = bt_writer_over(bytes + 1, BT_MAX_LABEL_BYTES);
    bytes[0] = bt_label_write(&writer, &label.joint, &label.pose);
    return bt_graph_join(graph, a, b, &label.joint, (bt_span){bytes, 1 + writer.length});
}

static baton_result apply(bt_graph *graph, const baton_edit *edit) {
    uint32_t a = 0;
    uint32_t b = 0;
    BT_TRY(bt_check_edit(edit));
    BT_TRY(find_node(graph, edit->a, &a));
    if (bt_edit_names_two(edit)) BT_TRY(find_node(graph, edit->b, &b));
    const bt_row *row = graph->nodes.items[a].row;
    bt_link *link = NULL;
    switch (edit->kind) {
    case BATON_EDIT_WELD:
    case BATON_EDIT_HINGE: return join(graph, edit, a, b);
    case BATON_EDIT_CUT:
        link = bt_graph_link(graph, a, b);
        if (link) link->cut = true;
        return BATON_OK;
    case BATON_EDIT_DETACH:
    case BATON_EDIT_REMOVE:
        while ((link = bt_next_link(graph, a, link))) link->cut = true;
        graph->nodes.items[a].removed = edit->kind == BATON_EDIT_REMOVE;
        return BATON_OK;
    case BATON_EDIT_CARRY: {
        bt_row *carrier;
        if (edit->b) BT_TRY(bt_access_row(graph->world, edit->b, &carrier));
        graph->nodes.items[a].carried = edit->b != 0;
        return baton_set_id(graph->world, row->id, bt_part_field_id(row, BT_PART_CARRIER), edit->b);
    }
    default:
        graph->nodes.items[a].anchored = edit->kind == BATON_EDIT_ANCHOR;
        return baton_set_bool(graph->world, row->id, bt_part_field_id(row, BT_PART_ANCHORED),
                              edit->kind == BATON_EDIT_ANCHOR);
    }
}

static baton_result apply_all(bt_graph *graph, const baton_edit *edits, size_t count) {
    for (size_t i = 0; i < count; i++) BT_TRY(bt_blame_edit(apply(graph, &edits[i]), i, count));
    return bt_settle(graph);
}

baton_result baton_edit_parts(baton_world *world, const baton_edit *edits, size_t count) {
    BT_REQUIRE(world);
    if (count) BT_REQUIRE(edits);
    BT_TRY(bt_access_as_host(world, "edit parts"));
    bt_graph graph = bt_graph_of(world);
    bt_journal_mark mark = bt_journal_open(world);
    baton_result result = bt_journal_finish(world, mark, apply_all(&graph, edits, count));
    bt_graph_free(&graph);
    return result;
}
