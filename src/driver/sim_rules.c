/* What the caller has said of the simulated network: conditions, recordings, cuts and sides. */
#include "base/error.h"
#include "base/sized.h"
#include "driver/sim_state.h"

enum {
    DEFAULT_REORDERING_US = 50000,
    DEFAULT_QUEUE_BYTES = 64 * 1024
};

static uint64_t path_id(baton_machine from, baton_machine to) {
    return (uint64_t)from << 32 | to;
}

static bt_sim_path *find_path(const baton_sim *sim, baton_machine from, baton_machine to) {
    const uint32_t *index = bt_id_map_find(&sim->path_index, path_id(from, to));
    return index ? &sim->paths.items[*index] : NULL;
}

bt_sim_path *bt_sim_path_between(baton_sim *sim, baton_machine from, baton_machine to) {
    bt_sim_path *path = find_path(sim, from, to);
    if (path) return path;
    size_t index = sim->paths.count;
    if (!BT_RESERVE(&sim->allocator, sim->paths, index + 1) ||
        !bt_id_map_put(&sim->allocator, &sim->path_index, path_id(from, to), (uint32_t)index)) {
        return NULL;
    }
    path = &sim->paths.items[sim->paths.count++];
    *path = (bt_sim_path){.random = bt_sim_random(sim, BT_SIM_STREAM_PATH, from, to)};
    return path;
}

static baton_result find_rule(baton_sim *sim, baton_machine from, baton_machine to,
                              bt_sim_rule **rule) {
    if (from != BATON_ANY_MACHINE) BT_TRY(bt_sim_check_machine(sim, from));
    if (to != BATON_ANY_MACHINE) BT_TRY(bt_sim_check_machine(sim, to));
    if (from == BATON_ANY_MACHINE) {
        *rule = to == BATON_ANY_MACHINE ? &sim->everywhere : &bt_sim_machine_of(sim, to)->incoming;
    } else if (to == BATON_ANY_MACHINE) {
        *rule = &bt_sim_machine_of(sim, from)->outgoing;
    } else {
        bt_sim_path *path = bt_sim_path_between(sim, from, to);
        if (!path) return BATON_ERROR_MEMORY;
        *rule = &path->rule;
    }
    return BATON_OK;
}

static baton_result check_chance(const char *name, double chance) {
    if (chance >= 0 && chance <= 1) return BATON_OK;
    return BT_FAIL(BATON_ERROR_ARGUMENT,
                   "baton_conditions.%s is %g, but a chance is from 0 to 1: 5%% is 0.05.", name,
                   chance);
}

static baton_result read_conditions(baton_conditions *ours, const baton_conditions *theirs) {
    BT_TRY(bt_sized_read(ours, sizeof *ours, theirs, "baton_conditions"));
    BT_TRY(check_chance("loss", ours->loss));
    BT_TRY(check_chance("duplication", ours->duplication));
    BT_TRY(check_chance("reordering", ours->reordering));
    if (ours->reordering_us == 0) ours->reordering_us = DEFAULT_REORDERING_US;
    if (ours->queue_bytes == 0) ours->queue_bytes = DEFAULT_QUEUE_BYTES;
    return BATON_OK;
}

baton_result baton_sim_set_conditions(baton_sim *sim, baton_machine from, baton_machine to,
                                      const baton_conditions *conditions) {
    BT_REQUIRE(sim);
    baton_conditions given = {0};
    if (conditions) BT_TRY(read_conditions(&given, conditions));
    bt_sim_rule *rule;
    BT_TRY(find_rule(sim, from, to, &rule));
    rule->conditions = given;
    return BATON_OK;
}

const baton_conditions *bt_sim_conditions_on(const baton_sim *sim, const bt_sim_path *path,
                                             baton_machine from, baton_machine to) {
    const baton_conditions *outgoing = &bt_sim_machine_of(sim, from)->outgoing.conditions;
    const baton_conditions *incoming = &bt_sim_machine_of(sim, to)->incoming.conditions;
    if (path->rule.conditions.size) return &path->rule.conditions;
    if (outgoing->size) return outgoing;
    return incoming->size ? incoming : &sim->everywhere.conditions;
}

baton_result baton_sim_set_uplink(baton_sim *sim, baton_machine machine,
                                  const baton_capacity_trace *trace) {
    BT_TRY(bt_sim_check_machine(sim, machine));
    bt_trace_link *link = &bt_sim_machine_of(sim, machine)->uplink;
    return bt_trace_link_set(&sim->allocator, link, trace, sim->now_us);
}

baton_result baton_sim_set_downlink(baton_sim *sim, baton_machine machine,
                                    const baton_capacity_trace *trace) {
    BT_TRY(bt_sim_check_machine(sim, machine));
    bt_trace_link *link = &bt_sim_machine_of(sim, machine)->downlink;
    return bt_trace_link_set(&sim->allocator, link, trace, sim->now_us);
}

baton_result baton_sim_partition(baton_sim *sim, const baton_machine *machines, size_t count) {
    BT_REQUIRE(sim);
    if (count == 0) return BATON_OK;
    BT_REQUIRE(machines);
    for (size_t i = 0; i < count; i++) BT_TRY(bt_sim_check_machine(sim, machines[i]));
    sim->last_side++;
    for (size_t i = 0; i < count; i++) bt_sim_machine_of(sim, machines[i])->side = sim->last_side;
    return BATON_OK;
}

baton_result baton_sim_cut(baton_sim *sim, baton_machine from, baton_machine to) {
    BT_REQUIRE(sim);
    bt_sim_rule *rule;
    BT_TRY(find_rule(sim, from, to, &rule));
    rule->cut = true;
    return BATON_OK;
}

void baton_sim_heal(baton_sim *sim) {
    if (!sim) return;
    sim->everywhere.cut = false;
    for (size_t i = 0; i < sim->paths.count; i++) sim->paths.items[i].rule.cut = false;
    for (size_t i = 0; i < sim->machines.count; i++) {
        bt_sim_machine *machine = &sim->machines.items[i];
        machine->side = 0;
        machine->outgoing.cut = false;
        machine->incoming.cut = false;
    }
}

bool bt_sim_is_shut(const baton_sim *sim, baton_machine from, baton_machine to) {
    const bt_sim_machine *sender = bt_sim_machine_of(sim, from);
    const bt_sim_machine *receiver = bt_sim_machine_of(sim, to);
    const bt_sim_path *path = find_path(sim, from, to);
    return sender->side != receiver->side || sender->outgoing.cut || receiver->incoming.cut ||
           sim->everywhere.cut || (path && path->rule.cut);
}
