/* The pulses of stalled machines. Each beats by its own clock, which may drift. */
#include "base/numbers.h"
#include "driver/sim_state.h"

enum {
    MILLION = 1000000
};

/* Some 12 days. A beat that is further off is approached in steps, so that nothing overflows. */
static const uint64_t longest_step_us = (uint64_t)1 << 40;

/* The true time of the socket's next beat, or a little before it; UINT64_MAX for never. */
static uint64_t beat_due_us(const bt_sim_socket *socket) {
    const baton_sim *sim = socket->sim;
    uint64_t clock_us = bt_sim_clock_us(sim, socket->machine);
    uint64_t due_us = bt_pulses_due_us(&socket->pulses, clock_us);
    if (due_us == UINT64_MAX) return UINT64_MAX;
    if (due_us == clock_us) return sim->now_us;
    int64_t us_per_s = (int64_t)MILLION + bt_sim_machine_of(sim, socket->machine)->drift_ppm;
    uint64_t step_us = BT_MIN(due_us - clock_us, longest_step_us) * MILLION / (uint64_t)us_per_s;
    return sim->now_us + (step_us > 2 ? step_us - 1 : 1);
}

/* The socket that beats first, or NULL. */
static bt_sim_socket *next_to_beat(const baton_sim *sim, uint64_t *first_us) {
    bt_sim_socket *first = NULL;
    *first_us = UINT64_MAX;
    for (size_t i = 0; sim->stalled > 0 && i < sim->machines.count; i++) {
        const bt_sim_machine *machine = &sim->machines.items[i];
        if (machine->power != BT_SIM_STALLED) continue;
        for (bt_sim_socket *socket = machine->sockets; socket; socket = socket->next) {
            uint64_t due_us = beat_due_us(socket);
            if (due_us >= *first_us) continue;
            first = socket;
            *first_us = due_us;
        }
    }
    return first;
}

uint64_t bt_sim_next_beat_us(const baton_sim *sim) {
    uint64_t due_us;
    next_to_beat(sim, &due_us);
    return due_us;
}

void bt_sim_beat_until(baton_sim *sim, uint64_t until_us) {
    for (;;) {
        uint64_t due_us;
        bt_sim_socket *socket = next_to_beat(sim, &due_us);
        if (!socket || due_us > until_us) return;
        if (due_us == sim->now_us) {
            uint64_t clock_us = bt_sim_clock_us(sim, socket->machine);
            bt_pulses_beat(&socket->pulses, clock_us, bt_sim_send_all, socket);
        } else {
            sim->now_us = due_us;
            bt_sim_deliver_due(sim);
        }
    }
}
