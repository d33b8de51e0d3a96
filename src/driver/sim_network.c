/* A simulated datagram's journey:
 *
 *     tap, NAT, uplink, cut?, bandwidth, loss?, delay | cut?, downlink | NAT, socket buffer
 *
 * All that comes before the first bar is worked out when it is sent. At each bar it waits in the
 * schedule. Every way out is counted. */
#include "base/error.h"
#include "base/numbers.h"
#include "driver/sim_state.h"

#include <string.h>

/* Draws nothing for a chance of 0, so a condition that is off costs nothing. */
static bool happens(baton_random *random, double chance) {
    return chance > 0 && baton_random_unit(random) < chance;
}

static bool launch(baton_sim *sim, baton_machine from, const baton_datagram *datagram,
                   uint64_t arrival_us) {
    bt_flight *flight = bt_flights_take(&sim->flights, datagram);
    if (!flight) return false;
    flight->from = from;
    bt_flights_schedule(&sim->flights, flight, arrival_us);
    return true;
}

static void launch_or_drop(baton_sim *sim, baton_machine from, const baton_datagram *datagram,
                           uint64_t arrival_us) {
    if (!launch(sim, from, datagram, arrival_us)) sim->counters.dropped_at_limit++;
}

static uint64_t lateness_us(bt_sim_path *path, const baton_conditions *conditions) {
    return 1 + baton_random_below(&path->random, conditions->reordering_us);
}

static uint64_t arrival_in_order_us(bt_sim_path *path, const baton_conditions *conditions,
                                    uint64_t departure_us) {
    uint64_t time_us = departure_us + conditions->delay_us;
    if (conditions->jitter_us) {
        time_us += baton_random_below(&path->random, (uint64_t)conditions->jitter_us + 1);
    }
    path->last_arrival_us = BT_MAX(path->last_arrival_us, time_us);
    return path->last_arrival_us;
}

static void cross_path(baton_sim *sim, baton_machine from, baton_machine to,
                       const baton_datagram *datagram, uint64_t time_us) {
    bt_sim_path *path = bt_sim_path_between(sim, from, to);
    if (!path) {
        sim->counters.dropped_at_limit++;
        return;
    }
    const baton_conditions *conditions = bt_sim_conditions_on(sim, path, from, to);
    if (!bt_rate_link_cross(&path->link, conditions, datagram->length, &time_us)) {
        sim->counters.dropped_queue_full++;
        return;
    }
    if (happens(&path->random, conditions->loss)) {
        sim->counters.dropped_by_loss++;
        return;
    }
    time_us = arrival_in_order_us(path, conditions, time_us);
    if (happens(&path->random, conditions->reordering)) {
        sim->counters.reordered++;
        time_us += lateness_us(path, conditions);
    }
    launch_or_drop(sim, from, datagram, time_us);
    if (happens(&path->random, conditions->duplication)) {
        sim->counters.duplicated++;
        launch_or_drop(sim, from, datagram, time_us + lateness_us(path, conditions));
    }
}

static void leave_machine(baton_sim *sim, baton_machine from, baton_machine to,
                          baton_datagram *datagram) {
    bt_sim_machine *machine = bt_sim_machine_of(sim, from);
    uint64_t time_us = sim->now_us;
    if (!bt_nat_let_out(&sim->allocator, &machine->nat, datagram, time_us)) {
        sim->counters.dropped_at_limit++;
    } else if (!bt_trace_link_cross(&machine->uplink, datagram->length, &time_us)) {
        sim->counters.dropped_queue_full++;
    } else if (to == 0) {
        sim->counters.dropped_unreachable++;
    } else if (bt_sim_is_shut(sim, from, to)) {
        sim->counters.dropped_by_cut++;
    } else {
        cross_path(sim, from, to, datagram, time_us);
    }
}

void bt_sim_send(const bt_sim_socket *socket, const baton_datagram *datagram) {
    baton_sim *sim = socket->sim;
    sim->counters.sent++;
    if (datagram->length > BATON_MAX_DATAGRAM_BYTES) {
        sim->counters.dropped_at_limit++;
        return;
    }
    sim->counters.bytes_sent += datagram->length;

    baton_datagram sent;
    memcpy(&sent, datagram, offsetof(baton_datagram, data) + datagram->length);
    sent.local = bt_sim_address(sim, socket->machine, socket->port);
    baton_machine to = bt_sim_machine_at(sim, &sent.peer);
    if (sim->tap && !sim->tap(sim->tap_context, socket->machine, to, &sent)) {
        sim->counters.dropped_by_tap++;
    } else if (to == socket->machine) {
        launch_or_drop(sim, 0, &sent, sim->now_us);
    } else {
        leave_machine(sim, socket->machine, to, &sent);
    }
}

/* Each of the next three is false if it dropped the flight. */

static bool drop(uint64_t *counter) {
    ++*counter;
    return false;
}

static bool enter_socket(baton_sim *sim, const bt_sim_machine *machine, bt_flight *flight) {
    bt_sim_socket *socket = bt_sim_socket_at(machine, flight->datagram.local.port);
    if (!socket) return drop(&sim->counters.dropped_unreachable);
    if (socket->waiting == sim->socket_buffer_datagrams) {
        return drop(&sim->counters.dropped_buffer_full);
    }
    *(socket->waiting ? &socket->newest->next : &socket->oldest) = flight;
    socket->newest = flight;
    socket->waiting++;
    sim->counters.delivered++;
    sim->counters.bytes_delivered += flight->datagram.length;
    return true;
}

static bool arrive(baton_sim *sim, bt_flight *flight, uint64_t time_us) {
    baton_machine to = bt_sim_machine_at(sim, &flight->datagram.local);
    if (to == 0) return drop(&sim->counters.dropped_unreachable);
    bt_sim_machine *machine = bt_sim_machine_of(sim, to);
    if (flight->from == 0) return enter_socket(sim, machine, flight);
    if (bt_sim_is_shut(sim, flight->from, to)) return drop(&sim->counters.dropped_by_cut);
    if (flight->crossed_downlink || machine->downlink.count == 0) {
        return bt_nat_let_in(&machine->nat, &flight->datagram, time_us)
                   ? enter_socket(sim, machine, flight)
                   : drop(&sim->counters.dropped_unreachable);
    }
    if (!bt_trace_link_cross(&machine->downlink, flight->datagram.length, &time_us)) {
        return drop(&sim->counters.dropped_queue_full);
    }
    flight->crossed_downlink = true;
    bt_flights_schedule(&sim->flights, flight, time_us);
    return true;
}

void bt_sim_deliver_due(baton_sim *sim) {
    for (uint64_t time_us; (time_us = bt_flights_next_us(&sim->flights)) <= sim->now_us;) {
        bt_flight *flight = bt_flights_pop(&sim->flights);
        if (!arrive(sim, flight, time_us)) bt_flights_give_back(&sim->flights, flight);
    }
}

void baton_sim_set_tap(baton_sim *sim, baton_sim_tap tap, void *context) {
    if (!sim) return;
    sim->tap = tap;
    sim->tap_context = context;
}

baton_result baton_sim_inject(baton_sim *sim, const baton_datagram *datagram, uint32_t delay_us) {
    BT_REQUIRE(sim);
    BT_REQUIRE(datagram);
    if (datagram->length > BATON_MAX_DATAGRAM_BYTES) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "the datagram is %lu bytes; the limit is %d.",
                       (unsigned long)datagram->length, BATON_MAX_DATAGRAM_BYTES);
    }
    if (!launch(sim, 0, datagram, sim->now_us + delay_us)) {
        if (sim->flights.made < sim->flights.limit) return BATON_ERROR_MEMORY;
        return BT_FAIL(BATON_ERROR_LIMIT,
                       "the simulator already holds %zu datagrams. Raise max_datagrams.",
                       sim->flights.limit);
    }
    sim->counters.injected++;
    return BATON_OK;
}
