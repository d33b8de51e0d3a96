/* Building a blueprint. Its parts get the nodes of their own numbers. */
#include "assembly/plan.h"
#include "assembly/settle.h"
#include "base/error.h"
#include "world/access.h"
#include "world/journal.h"

typedef struct site {
    bt_plan plan;
    bt_graph graph;
    char (*kinds)[BATON_MAX_NAME_BYTES + 1];
    bt_span *labels;
} site;

static baton_result index_tables(site *self) {
    const bt_plan *plan = &self->plan;
    self->kinds = bt_allocate(self->graph.allocator, plan->kind_count, sizeof *self->kinds);
    self->labels = bt_allocate(self->graph.allocator, plan->label_count + 1, sizeof *self->labels);
    if (!self->kinds || !self->labels) return BATON_ERROR_MEMORY;
    bt_reader reader = plan->kinds;
    for (uint32_t i = 0; i < plan->kind_count; i++) {
        bt_read_text(&reader, self->kinds[i], sizeof *self->kinds);
    }
    reader = plan->labels;
    for (uint32_t i = 0; i < plan->label_count; i++) {
        const uint8_t *start = reader.at;
        bt_label_read(&reader);
        self->labels[i] = (bt_span){start, (size_t)(reader.at - start)};
    }
    return BATON_OK;
}

/* `label` gets the joint as it is seen from the earlier part. */
static baton_result join(site *self, uint32_t node, const bt_plan_joint *joint, bt_label *label) {
    bt_span text = self->labels[joint->label];
    bt_reader reader = bt_reader_over(text.data, text.length);
    *label = bt_label_read(&reader);
    if (joint->reversed) *label = bt_label_reversed(label);
    if (bt_graph_check_socket(&self->graph, joint->other, label->joint.sockets[0]) != BATON_OK ||
        bt_graph_check_socket(&self->graph, node, label->joint.sockets[1]) != BATON_OK) {
        return BT_FAIL(BATON_ERROR_DATA, "the blueprint does not fit these parts: %s",
                       baton_error_text());
    }
    uint8_t stored[1 + BT_MAX_LABEL_BYTES] = {joint->reversed};
    memcpy(stored + 1, text.data, text.length);
    return bt_graph_join(&self->graph, joint->other, node, &label->joint,
                         (bt_span){stored, 1 + text.length});
}

/* A part is placed by its weld to the earliest part, which is the fewest steps from the first; or
 * if it has none, by such a hinge. */
static baton_result add_part(site *self, bt_reader *reader, uint32_t index) {
    bt_graph *graph = &self->graph;
    bt_plan_part part = bt_plan_read_part(&self->plan, reader, index);
    baton_entity entity;
    uint32_t node;
    BT_TRY(baton_spawn_part(graph->world, self->kinds[part.kind], NULL, &entity));
    BT_TRY(bt_graph_load(graph, bt_world_row(graph->world, entity), &node));
    bool welded = false;
    for (uint32_t i = 0, after = index; i < part.joint_count; i++) {
        bt_plan_joint joint = bt_plan_read_joint(&self->plan, reader, after);
        bt_label label;
        BT_TRY(join(self, node, &joint, &label));
        after = joint.other;
        if (welded && label.joint.hinge) continue;
        welded = !label.joint.hinge;
        baton_pose pose = bt_pose_after(&graph->motions.items[after].pose, &label.pose);
        graph->motions.items[node].pose = (baton_pose){pose.position, bt_unit_quat(pose.rotation)};
    }
    return BATON_OK;
}

static baton_result centre_on(bt_graph *graph, const baton_pose *pose) {
    baton_pose middle = BT_ORIGIN;
    middle.position = bt_graph_middle(graph);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        bt_node *node = &graph->nodes.items[i];
        baton_pose offset = bt_pose_within(&middle, &bt_motion_of(graph, node)->pose);
        bt_motion_of(graph, node)->pose = bt_pose_after(pose, &offset);
        node->moved = true;
        BT_TRY(bt_accept_vector(bt_motion_of(graph, node)->pose.position,
                                "the position of a blueprint's part"));
    }
    return BATON_OK;
}

static baton_result build(site *self, const baton_pose *pose) {
    BT_TRY(index_tables(self));
    bt_reader reader = self->plan.parts;
    for (uint32_t i = 0; i < self->plan.part_count; i++) BT_TRY(add_part(self, &reader, i));
    BT_TRY(centre_on(&self->graph, pose));
    return bt_settle(&self->graph);
}

baton_result baton_build_blueprint(baton_world *world, const void *bytes, size_t length,
                                   const baton_pose *pose, baton_entity *assembly) {
    if (assembly) *assembly = 0;
    BT_REQUIRE(world);
    BT_TRY(bt_access_as_host(world, "build a blueprint"));
    site self = {.graph = bt_graph_of(world)};
    baton_pose place;
    BT_TRY(bt_accept_pose(pose, "the blueprint's pose", &place));
    BT_TRY(bt_plan_open(bytes, length, &self.plan));
    bt_journal_mark mark = bt_journal_open(world);
    baton_result result = bt_journal_finish(world, mark, build(&self, &place));
    const bt_node *nodes = self.graph.nodes.items;
    if (result == BATON_OK && assembly) *assembly = nodes[nodes->top].row->id;
    bt_free(self.graph.allocator, self.kinds);
    bt_free(self.graph.allocator, self.labels);
    bt_graph_free(&self.graph);
    return result;
}
