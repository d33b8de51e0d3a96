#include "assembly/graph.h"

#include "assembly/family.h"
#include "assembly/mass.h"
#include "base/error.h"
#include "world/container.h"

#include <inttypes.h>

bt_graph bt_graph_of(baton_world *world) {
    const baton_allocator *allocator = bt_world_scratch(world);
    return (bt_graph){
        .world = world, .allocator = allocator, .texts = bt_writer_growing(allocator)};
}

void bt_graph_free(bt_graph *graph) {
    bt_free(graph->allocator, graph->nodes.items);
    bt_free(graph->allocator, graph->motions.items);
    bt_free(graph->allocator, graph->links.items);
    bt_free(graph->allocator, graph->strays.items);
    bt_free(graph->allocator, graph->found.items);
    bt_free(graph->allocator, graph->tree.items);
    bt_id_map_free(graph->allocator, &graph->node_of);
    bt_writer_free(&graph->texts);
}

/* There is room for it. */
static void add_node(bt_graph *graph, bt_row *row) {
    const baton_world *world = graph->world;
    uint32_t index = (uint32_t)graph->nodes.count++;
    bt_node *nodes = graph->nodes.items;
    bt_node *node = &nodes[index];
    baton_entity carrier = bt_part_number(world, row, BT_PART_CARRIER);
    *node = (bt_node){.row = row,
                      .first_link = BT_NO_LINK,
                      .old_root = index,
                      .carried = carrier && bt_world_row(world, carrier),
                      .had_carrier = carrier != 0,
                      .anchored = bt_part_number(world, row, BT_PART_ANCHORED) != 0,
                      .seal = (uint32_t)bt_part_number(world, row, BT_PART_SEAL),
                      .id = row->id,
                      .parent = bt_parent_id(row)};
    bt_id_map_put(graph->allocator, &graph->node_of, row->id, index);
    const uint32_t *above = bt_id_map_find(&graph->node_of, node->parent);
    baton_pose pose = bt_row_own_pose(row);
    if (above) {
        pose = bt_pose_after(&graph->motions.items[*above].pose, &pose);
        nodes[*above].led_assembly |= nodes[*above].top == *above;
    } else {
        bt_row_pose(world, row, &pose);
    }
    node->top = above ? nodes[*above].top : index;
    if (above && node->seal != BT_HINGED) {
        node->old_root = nodes[*above].old_root;
        nodes[node->old_root].led_island = true;
        *bt_motion_of(graph, node) =
            bt_motion_beside(&graph->motions.items[node->old_root], row->id, &pose);
    } else {
        *bt_motion_of(graph, node) = bt_motion_of_root(world, row, &pose);
    }
}

static baton_result add_tree(bt_graph *graph, bt_row *top) {
    graph->tree.count = 0;
    for (bt_row *part = top; part; part = bt_next_part(graph->world, top, part)) {
        if (!BT_PUSH(graph->allocator, graph->tree, part)) return BATON_ERROR_MEMORY;
    }
    size_t count = graph->nodes.count + graph->tree.count;
    if (!BT_RESERVE(graph->allocator, graph->nodes, count) ||
        !BT_RESERVE(graph->allocator, graph->motions, count) ||
        !BT_RESERVE(graph->allocator, graph->links, count) ||
        !BT_RESERVE(graph->allocator, graph->found, count) ||
        !bt_id_map_reserve(graph->allocator, &graph->node_of, count)) {
        return BATON_ERROR_MEMORY;
    }
    for (size_t i = 0; i < graph->tree.count; i++) {
        bt_row *part = graph->tree.items[i];
        if (i + BT_NODES_AHEAD < graph->tree.count)
            bt_prefetch_row(graph->tree.items[i + BT_NODES_AHEAD], part);
        if (i + 2 < graph->tree.count) {
            bt_id_map_prefetch(&graph->node_of, ((const bt_row *)graph->tree.items[i + 2])->id);
        }
        if (!bt_id_map_find(&graph->node_of, part->id)) add_node(graph, part);
    }
    return BATON_OK;
}

/* One round is enough, unless the game has attached the part to one that is not a root. */
static baton_result add_family(bt_graph *graph, bt_row *row, uint32_t *node) {
    const uint32_t *found;
    while (!(found = bt_id_map_find(&graph->node_of, row->id))) {
        bt_row *top = row;
        for (int depth = 0; depth < BATON_MAX_ANCESTORS; depth++) {
            bt_row *parent = bt_parent_part(graph->world, top);
            if (!parent || bt_id_map_find(&graph->node_of, parent->id)) break;
            top = parent;
        }
        BT_TRY(add_tree(graph, top));
    }
    *node = *found;
    return BATON_OK;
}

static baton_result add_link(bt_graph *graph, uint32_t a, uint32_t b, const bt_joint *joint,
                             bt_link link) {
    for (size_t end = 0; end < 2; end++) {
        link.ends[end] = end ? b : a;
        link.next[end] = graph->nodes.items[link.ends[end]].first_link;
        link.sockets[end] = (uint8_t)joint->sockets[end];
    }
    link.hinge = joint->hinge;
    if (!BT_PUSH(graph->allocator, graph->links, link)) return BATON_ERROR_MEMORY;
    graph->nodes.items[a].first_link = graph->nodes.items[b].first_link =
        (uint32_t)graph->links.count - 1;
    return BATON_OK;
}

/* A game can despawn a part, or write these fields itself, so nothing in them is taken on trust. */
static baton_result add_stored_links(bt_graph *graph, uint32_t b) {
    const baton_world *world = graph->world;
    const bt_row *row = graph->nodes.items[b].row;
    graph->nodes.items[b].joints_hash = bt_hash_joints(world, row);
    bt_part_entry entry;
    for (size_t i = 0; bt_part_entry_at(world, row, BT_PART_JOINTS, i, &entry); i++) {
        bt_reader reader = bt_reader_over(entry.bytes.data, entry.bytes.length);
        bt_joint joint = bt_joint_read_stored(&reader);
        const uint32_t *loaded = bt_id_map_find(&graph->node_of, entry.other);
        bt_row *other = loaded ? graph->nodes.items[*loaded].row : bt_world_row(world, entry.other);
        bool sound = bt_reader_done(&reader) && (loaded || bt_is_part(other)) && other != row;
        uint32_t a = loaded ? *loaded : 0;
        if (sound && !loaded) BT_TRY(add_family(graph, other, &a));
        if (sound && !bt_graph_link(graph, a, b)) {
            BT_TRY(add_link(graph, a, b, &joint, (bt_link){.stored = true}));
        } else if (!BT_PUSH(graph->allocator, graph->strays, ((bt_stray){b, entry.other}))) {
            return BATON_ERROR_MEMORY;
        }
    }
    return BATON_OK;
}

static const bt_container *joints_at(const bt_graph *graph, uint32_t node) {
    const bt_row *row = graph->nodes.items[node].row;
    return bt_container_of(row, bt_part_field_of(graph->world, row, BT_PART_JOINTS));
}

/* A row, its map, the map's entries and their bytes each name the next, so each is fetched sooner.
 */
static void prefetch_joints(const bt_graph *graph, uint32_t node) {
    const bt_node *nodes = graph->nodes.items;
    bt_prefetch_row(nodes[node + (2 * BT_NODES_AHEAD)].row, nodes[node].row);
    bt_prefetch(joints_at(graph, node + BT_NODES_AHEAD), sizeof(bt_ring));
    const bt_container *sooner = joints_at(graph, node + (BT_NODES_AHEAD / 2));
    if (sooner) bt_prefetch(sooner->elements.words, 1);
    bt_part_entry entry;
    if (bt_part_entry_at(graph->world, nodes[node + 2].row, BT_PART_JOINTS, 0, &entry)) {
        bt_prefetch(entry.bytes.data, 1);
    }
}

baton_result bt_graph_load(bt_graph *graph, bt_row *row, uint32_t *node) {
    uint32_t next = (uint32_t)graph->nodes.count;
    BT_TRY(add_family(graph, row, node));
    for (; next < graph->nodes.count; next++) {
        if (next + (2 * BT_NODES_AHEAD) < graph->nodes.count) prefetch_joints(graph, next);
        BT_TRY(add_stored_links(graph, next));
    }
    return BATON_OK;
}

/* Both ends are walked in step, so that a hub with many joints costs no more than its spoke. */
bt_link *bt_graph_link(const bt_graph *graph, uint32_t a, uint32_t b) {
    bt_link *of_a = NULL;
    bt_link *of_b = NULL;
    while ((of_a = bt_next_link(graph, a, of_a)) && (of_b = bt_next_link(graph, b, of_b))) {
        if (bt_other_end(of_a, a) == b) return of_a;
        if (bt_other_end(of_b, b) == a) return of_b;
    }
    return NULL;
}

baton_result bt_graph_check_socket(const bt_graph *graph, uint32_t node, uint32_t socket) {
    const bt_row *row = graph->nodes.items[node].row;
    const bt_kind *kind = bt_kind_of(graph->world, row);
    if (socket > kind->socket_count) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "a %s has no socket %" PRIu32 "; it has %" PRIu32 ".",
                       kind->name, socket, kind->socket_count);
    }
    for (const bt_link *link = NULL; socket && (link = bt_next_link(graph, node, link));) {
        if (link->sockets[link->ends[1] == node] != socket) continue;
        return BT_FAIL(BATON_ERROR_STATE, "socket %" PRIu32 " of that %s is taken.", socket,
                       kind->name);
    }
    return BATON_OK;
}

baton_result bt_graph_join(bt_graph *graph, uint32_t a, uint32_t b, const bt_joint *joint,
                           bt_span label) {
    bt_link link = {.text = (uint32_t)graph->texts.length, .label_bytes = (uint8_t)label.length};
    if (joint->hinge || joint->sockets[0]) bt_joint_write(&graph->texts, joint);
    link.joint_bytes = (uint8_t)(graph->texts.length - link.text);
    bt_write_bytes(&graph->texts, label.data, label.length);
    return graph->texts.failed ? BATON_ERROR_MEMORY : add_link(graph, a, b, joint, link);
}

void bt_graph_search(bt_graph *graph, uint32_t node, bool past_hinges) {
    bt_node *nodes = graph->nodes.items;
    uint32_t *found = graph->found.items;
    size_t count = 1;
    found[0] = node;
    nodes[node].visit = ++graph->visit;
    for (size_t i = 0; i < count; i++) {
        for (const bt_link *link = NULL; (link = bt_next_link(graph, found[i], link));) {
            uint32_t other = bt_other_end(link, found[i]);
            if (nodes[other].visit == graph->visit || (link->hinge && !past_hinges)) continue;
            nodes[other].visit = graph->visit;
            found[count++] = other;
        }
    }
    graph->found.count = count;
}

baton_vec3 bt_graph_middle(const bt_graph *graph) {
    baton_vec3 sum = {0};
    for (size_t i = 0; i < graph->nodes.count; i++) {
        sum = bt_plus(sum, graph->motions.items[i].pose.position);
    }
    return bt_times(sum, 1 / (double)graph->nodes.count);
}
