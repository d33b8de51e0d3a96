#include "driver/trio.h"

#include "driver/post.h"
#include "support/check.h"

trio trio_from(baton_sim_config config) {
    trio net = {0};
    config.size = sizeof config;
    assert_ok(baton_sim_create(&config, &net.sim));
    for (baton_machine wanted = A; wanted <= C; wanted++) {
        baton_machine machine;
        assert_ok(baton_sim_add_machine(net.sim, &machine));
        assert_int_equal(machine, wanted);
        assert_ok(baton_sim_open(net.sim, machine, PORT, &net.at[wanted]));
    }
    return net;
}

trio trio_under(baton_conditions conditions) {
    conditions.size = sizeof conditions;
    return trio_from((baton_sim_config){.conditions = &conditions, .seed = 1});
}

void trio_end(trio *net) {
    baton_sim_counters n = trio_counters(net);
    assert_int_equal(n.sent + n.injected + n.duplicated,
                     n.delivered + n.in_flight + n.dropped_by_tap + n.dropped_by_loss +
                         n.dropped_by_cut + n.dropped_queue_full + n.dropped_buffer_full +
                         n.dropped_unreachable + n.dropped_at_limit);
    for (baton_machine machine = A; machine <= C; machine++) {
        baton_transport_close(net->at[machine]);
    }
    baton_sim_destroy(net->sim);
}

void trio_post(trio *net, baton_machine from, baton_machine to, uint32_t count, uint32_t length) {
    post(net->at[from], address_of(net->at[to]), 0, count, length);
}

size_t trio_count_after(trio *net, uint64_t elapsed_us, baton_machine machine) {
    baton_sim_advance(net->sim, elapsed_us);
    return collect(net->at[machine], NULL, 0);
}

bool trio_reaches(trio *net, baton_machine from, baton_machine to) {
    trio_post(net, from, to, 1, 4);
    return trio_count_after(net, 1000000, to) == 1;
}

baton_sim_counters trio_counters(const trio *net) {
    baton_sim_counters counters = {.size = sizeof counters};
    assert_ok(baton_sim_get_counters(net->sim, &counters));
    return counters;
}
