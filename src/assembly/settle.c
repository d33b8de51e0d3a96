#include "assembly/settle.h"

#include "assembly/family.h"
#include "assembly/mass.h"
#include "base/error.h"
#include "base/numbers.h"
#include "world/edits.h"
#include "world/journal.h"
#include "world/ties.h"

#include <baton/containers.h>

#define UNSETTLED UINT32_MAX

/* Among what was found: the part that ranks highest, or the root that does. */
static uint32_t highest_found(const bt_graph *graph, bool of_roots) {
    const bt_node *best = NULL;
    int best_rank = -1;
    for (size_t i = 0; i < graph->found.count; i++) {
        const bt_node *node = &graph->nodes.items[graph->found.items[i]];
        if (of_roots && node->root != graph->found.items[i]) continue;
        bool leads = of_roots ? node->led_assembly : node->led_island;
        int rank = (4 * node->carried) + (2 * leads) + node->anchored;
        if (best && (rank < best_rank || (rank == best_rank && node->id > best->id))) continue;
        best = node;
        best_rank = rank;
    }
    return (uint32_t)(best - graph->nodes.items);
}

static void pool_momentum(const bt_graph *graph, bt_node *root) {
    bt_body body = {0};
    for (size_t i = 0; i < graph->found.count; i++) {
        const bt_node *node = &graph->nodes.items[graph->found.items[i]];
        baton_motion motion = *bt_motion_of(graph, node);
        motion.pose.position =
            bt_minus(motion.pose.position, bt_motion_of(graph, root)->pose.position);
        bt_body_add(&body, bt_kind_of(graph->world, node->row), &motion);
    }
    bt_body_move_as_one(&body, bt_motion_of(graph, root));
}

/* Each node has the motion that it had in its old island, which is right for a fragment. */
static void settle_island(bt_graph *graph) {
    uint32_t highest = highest_found(graph, false);
    bt_node *root = &graph->nodes.items[highest];
    bool merged = false;
    bool anchored = false;
    for (size_t i = 0; i < graph->found.count; i++) {
        bt_node *node = &graph->nodes.items[graph->found.items[i]];
        node->root = highest;
        merged = merged || node->old_root != root->old_root;
        anchored = anchored || node->anchored;
    }
    if (root->carried) return;
    if (anchored) {
        bt_motion_of(graph, root)->velocity = bt_motion_of(graph, root)->spin = (baton_vec3){0};
    } else if (merged) {
        pool_momentum(graph, root);
    }
}

static void find_roots(bt_graph *graph) {
    bt_node *nodes = graph->nodes.items;
    for (size_t i = 0; i < graph->nodes.count; i++) nodes[i].root = nodes[i].top = UNSETTLED;
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        if (nodes[i].root != UNSETTLED) continue;
        bt_graph_search(graph, i, false);
        settle_island(graph);
    }
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        if (nodes[i].top != UNSETTLED) continue;
        bt_graph_search(graph, i, true);
        uint32_t top = highest_found(graph, true);
        for (size_t at = 0; at < graph->found.count; at++) nodes[graph->found.items[at]].top = top;
    }
}

/* `bytes` with no data remove the entry, if it is there. */
static baton_result put(baton_world *world, const bt_row *row, bt_part_field map,
                        baton_entity other, bt_span bytes) {
    baton_field field = bt_part_field_id(row, map);
    baton_value key = {.kind = BATON_KIND_ENTITY, .as.id = other};
    baton_value value = {BATON_KIND_BYTES, (uint32_t)bytes.length, {.data = bytes.data}};
    if (bytes.data) return baton_map_set(world, row->id, field, &key, &value, 1);
    baton_result result = baton_map_remove(world, row->id, field, &key);
    return result == BATON_ERROR_NOT_FOUND ? BATON_OK : result;
}

static baton_result put_joint(const bt_graph *graph, uint32_t node, baton_entity other,
                              bt_span joint, bt_span label) {
    const bt_row *row = graph->nodes.items[node].row;
    BT_TRY(put(graph->world, row, BT_PART_JOINTS, other, joint));
    graph->nodes.items[node].joints_hash = bt_hash_joints(graph->world, row);
    return put(graph->world, row, BT_PART_LABELS, other, label);
}

static baton_result write_joints(const bt_graph *graph) {
    const bt_span none = {NULL, 0};
    for (size_t i = 0; i < graph->strays.count; i++) {
        BT_TRY(put_joint(graph, graph->strays.items[i].node, graph->strays.items[i].other, none,
                         none));
    }
    for (size_t i = 0; i < graph->links.count; i++) {
        const bt_link *link = &graph->links.items[i];
        if (link->stored != link->cut) continue;
        baton_entity a = graph->nodes.items[link->ends[0]].row->id;
        if (link->cut) {
            const bt_link *again = bt_graph_link(graph, link->ends[0], link->ends[1]);
            if (again && again->ends[1] == link->ends[1]) continue;
            BT_TRY(put_joint(graph, link->ends[1], a, none, none));
        } else {
            const uint8_t *text = graph->texts.data + link->text;
            BT_TRY(put_joint(graph, link->ends[1], a, (bt_span){text, link->joint_bytes},
                             (bt_span){text + link->joint_bytes, link->label_bytes}));
        }
    }
    return BATON_OK;
}

/* NULL for a top. */
static const bt_node *parent_for(const bt_graph *graph, uint32_t index) {
    const bt_node *node = &graph->nodes.items[index];
    if (node->top == index) return NULL;
    return &graph->nodes.items[node->root == index ? node->top : node->root];
}

static baton_result write_parent(baton_world *world, bt_row *row, baton_entity parent) {
    return bt_edit_cell(world, row, row->type->parent, &(bt_word){.bits = parent});
}

/* Roots, old and new, first leave the parents that they will not keep, so that no step makes a
 * cycle. A top may stay in the hand that holds it. */
static baton_result loosen(const bt_graph *graph, uint32_t index) {
    bt_node *node = &graph->nodes.items[index];
    const bt_node *parent = parent_for(graph, index);
    baton_entity had = node->parent;
    bool stays = parent ? had == parent->id
                        : !had || (!node->moved && !bt_id_map_find(&graph->node_of, had));
    node->rehung = !stays;
    bool is_root = node->root == index || node->old_root == index;
    return stays || !is_root ? BATON_OK : write_parent(graph->world, node->row, 0);
}

static baton_result hang(const bt_graph *graph, uint32_t index) {
    const bt_node *node = &graph->nodes.items[index];
    const bt_node *parent = parent_for(graph, index);
    if (!node->rehung && !node->moved && !(parent && parent->moved)) return BATON_OK;
    if (!parent)
        return bt_row_write_pose(graph->world, node->row, &bt_motion_of(graph, node)->pose);
    baton_result result = bt_check_parent(graph->world, node->row, parent->row->id);
    if (result != BATON_OK) return BT_FAIL(result, "a part's attachment %s", baton_error_text());
    baton_pose offset =
        bt_pose_within(&bt_motion_of(graph, parent)->pose, &bt_motion_of(graph, node)->pose);
    BT_TRY(bt_row_write_pose(graph->world, node->row, &offset));
    return write_parent(graph->world, node->row, parent->row->id);
}

static baton_result write_motion(const bt_graph *graph, uint32_t index) {
    const bt_node *node = &graph->nodes.items[index];
    if (node->root != index && node->old_root != index) return BATON_OK;
    const baton_motion *motion =
        node->root == index ? bt_motion_of(graph, node) : &(const baton_motion){0};
    const bt_row *row = node->row;
    BT_TRY(baton_set_vec3(graph->world, row->id, bt_part_field_id(row, BT_PART_VELOCITY),
                          &motion->velocity));
    return baton_set_vec3(graph->world, row->id, bt_part_field_id(row, BT_PART_SPIN),
                          &motion->spin);
}

static baton_result let_go(baton_world *world, const bt_node *node) {
    if (node->carried || !node->had_carrier) return BATON_OK;
    return baton_set_id(world, node->id, bt_part_field_id(node->row, BT_PART_CARRIER), 0);
}

static baton_result write_seal(baton_world *world, const bt_node *node, uint64_t seal) {
    if (node->seal == seal) return BATON_OK;
    return baton_set_int(world, node->row->id, bt_part_field_id(node->row, BT_PART_SEAL),
                         (int64_t)seal);
}

static baton_result add_to_seal(const bt_graph *graph, uint32_t index) {
    const bt_node *node = &graph->nodes.items[index];
    const bt_node *parent = parent_for(graph, index);
    bool hinged = parent && node->root == index;
    graph->nodes.items[node->top].shares +=
        bt_share_of_seal(node->id, parent ? parent->id : 0, hinged, node->joints_hash);
    return parent ? write_seal(graph->world, node, hinged ? BT_HINGED : 0) : BATON_OK;
}

baton_result bt_settle(bt_graph *graph) {
    baton_world *world = graph->world;
    const bt_node *nodes = graph->nodes.items;
    uint32_t count = (uint32_t)graph->nodes.count;
    find_roots(graph);
    BT_TRY(write_joints(graph));
    for (uint32_t i = 0; i < count; i++) BT_TRY(loosen(graph, i));
    for (uint32_t i = 0; i < count; i++) {
        const bt_node *ahead = &nodes[BT_MIN(i + BT_NODES_AHEAD, count - 1)];
        if (ahead->rehung) {
            bt_prefetch_row(ahead->row, nodes->row);
            bt_prefetch_children(world, ahead->id);
        }
        BT_TRY(hang(graph, i));
        BT_TRY(write_motion(graph, i));
        BT_TRY(let_go(world, &nodes[i]));
        BT_TRY(add_to_seal(graph, i));
    }
    for (uint32_t i = 0; i < count; i++) {
        if (nodes[i].top == i) BT_TRY(write_seal(world, &nodes[i], bt_seal_from(nodes[i].shares)));
    }
    for (uint32_t i = 0; i < count; i++) {
        baton_entity part = nodes[i].id;
        if (nodes[i].removed && baton_exists(world, part)) BT_TRY(baton_despawn(world, part));
    }
    return BATON_OK;
}

static baton_result mend(bt_graph *graph, const baton_entity *parts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bt_row *row = bt_world_row(graph->world, parts[i]);
        uint32_t node;
        if (bt_is_part(row)) BT_TRY(bt_graph_load(graph, row, &node));
    }
    return bt_settle(graph);
}

baton_result bt_mend(baton_world *world, const baton_entity *parts, size_t count) {
    bt_graph graph = bt_graph_of(world);
    bt_journal_mark mark = bt_journal_open(world);
    baton_result result = bt_journal_finish(world, mark, mend(&graph, parts, count));
    bt_graph_free(&graph);
    return result;
}
