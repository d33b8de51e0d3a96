/* A working copy of some assemblies. Edits change it, and settling writes the differences back, so
 * an edit that comes to nothing writes nothing. */
#ifndef BT_ASSEMBLY_GRAPH_H
#define BT_ASSEMBLY_GRAPH_H

#include "assembly/joint.h"
#include "assembly/parts.h"
#include "base/id_map.h"
#include "base/memory.h"

#define BT_NO_LINK UINT32_MAX

typedef struct bt_node {
    bt_row *row;
    uint32_t first_link;
    uint32_t visit;                /* The last search that reached it. */
    uint32_t old_root, root, top;  /* Nodes. The last two are found by settling. */
    bool led_island, led_assembly; /* It was the root, or the top, of more than itself. */
    bool carried, anchored;
    bool had_carrier; /* Though that may be gone. */
    bool moved, removed, rehung;
    /* Copies, so that settling need touch only the rows that it changes. */
    uint32_t seal;
    baton_entity id, parent;
    uint64_t joints_hash;
    uint64_t shares; /* Of a top's new seal. */
} bt_node;

typedef struct bt_link {
    uint32_t ends[2]; /* The nodes of `a` and `b`. */
    uint32_t next[2]; /* Among each end's links. */
    uint32_t text;    /* Unless it is stored: where its joint, and then its label, are. */
    uint8_t joint_bytes, label_bytes;
    uint8_t sockets[2];
    bool hinge, stored, cut;
} bt_link;

/* An entry in a part's joints that means nothing. */
typedef struct bt_stray {
    uint32_t node;
    baton_entity other;
} bt_stray;

typedef struct bt_graph {
    baton_world *world;
    const baton_allocator *allocator;
    BT_ARRAY(bt_node) nodes;
    BT_ARRAY(baton_motion)
    motions; /* Of the nodes, but apart, so that a search stays in the cache. */
    BT_ARRAY(bt_link) links;
    BT_ARRAY(bt_stray) strays;
    BT_ARRAY(uint32_t) found; /* By the last search. It has room for every node. */
    BT_ARRAY(void *) tree;    /* The rows that are being loaded. */
    bt_id_map node_of;
    bt_writer texts;
    uint32_t visit;
} bt_graph;

enum {
    BT_NODES_AHEAD = 8 /* A large assembly outgrows the cache, so its rows are fetched early. */
};

/* Asking the row for its own type would wait for it, so `like` stands in for that. */
static inline void bt_prefetch_row(const bt_row *row, const bt_row *like) {
    bt_prefetch(row, sizeof *row + (like->type->row_words * sizeof(bt_word)));
}

bt_graph bt_graph_of(baton_world *world);
void bt_graph_free(bt_graph *graph);

/* Takes in the part's assembly, if it is not there yet. Errors: MEMORY. */
baton_result bt_graph_load(bt_graph *graph, bt_row *row, uint32_t *node);
/* 0 passes. Errors: ARGUMENT (there is no such socket), STATE (it is taken). */
baton_result bt_graph_check_socket(const bt_graph *graph, uint32_t node, uint32_t socket);
/* `label` is as BT_PART_LABELS has it: a byte that says whether it was written from `b`, and then
 * the label. Errors: MEMORY. */
baton_result bt_graph_join(bt_graph *graph, uint32_t a, uint32_t b, const bt_joint *joint,
                           bt_span label);
/* NULL if the two are not joined. */
bt_link *bt_graph_link(const bt_graph *graph, uint32_t a, uint32_t b);

/* Fills `found` with what is joined to the node, or only welded to it, and the node first. */
void bt_graph_search(bt_graph *graph, uint32_t node, bool past_hinges);

/* The mean of the parts' positions. */
baton_vec3 bt_graph_middle(const bt_graph *graph);

/* A node's links that are not cut:
 *
 *     for (bt_link *link = NULL; (link = bt_next_link(graph, node, link));)
 */
static inline bt_link *bt_next_link(const bt_graph *graph, uint32_t node, const bt_link *link) {
    uint32_t next = link ? link->next[link->ends[1] == node] : graph->nodes.items[node].first_link;
    while (next != BT_NO_LINK) {
        bt_link *found = &graph->links.items[next];
        if (!found->cut) return found;
        next = found->next[found->ends[1] == node];
    }
    return NULL;
}

static inline baton_motion *bt_motion_of(const bt_graph *graph, const bt_node *node) {
    return &graph->motions.items[node - graph->nodes.items];
}

static inline uint32_t bt_other_end(const bt_link *link, uint32_t node) {
    return link->ends[link->ends[0] == node];
}

#endif
