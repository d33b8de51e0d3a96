/* The state of a simulator, which five files share: sim.c (time and machines), sim_socket.c (its
 * transports), sim_rules.c (conditions and cuts), sim_network.c (a datagram's journey) and
 * sim_pulse.c (stalled machines). */
#ifndef BT_DRIVER_SIM_STATE_H
#define BT_DRIVER_SIM_STATE_H

#include "base/id_map.h"
#include "driver/bottleneck.h"
#include "driver/flights.h"
#include "driver/nat.h"
#include "driver/pulses.h"

#include <baton/maths.h>

/* What the caller has said of a direction, of which either end may be any machine. */
typedef struct bt_sim_rule {
    baton_conditions conditions; /* Its size is 0 while it is not set. */
    bool cut;
} bt_sim_rule;

/* One direction between two machines. */
typedef struct bt_sim_path {
    bt_sim_rule rule;
    baton_random random; /* Its own, so that traffic elsewhere does not change its luck. */
    bt_rate_link link;
    uint64_t last_arrival_us;
} bt_sim_path;

typedef struct bt_sim_socket {
    baton_sim *sim;
    struct bt_sim_socket *next; /* Among its machine's live sockets. */
    baton_machine machine;
    uint16_t port;
    bool dead;
    baton_random random;
    bt_flight *oldest, *newest; /* The socket buffer. */
    uint32_t waiting;
    bt_pulses pulses;
} bt_sim_socket;

typedef enum bt_sim_power {
    BT_SIM_RUNNING,
    BT_SIM_PAUSED,
    BT_SIM_STALLED,
    BT_SIM_CRASHED
} bt_sim_power;

typedef struct bt_sim_machine {
    bt_sim_power power;
    uint8_t moves;   /* Changes of address, modulo 256. */
    uint64_t side;   /* Of a partition. */
    uint64_t opened; /* Transports, ever. */
    bt_sim_socket *sockets;
    /* The clock read `clock_us` at the true time `clock_set_us`, and has drifted since. */
    uint64_t clock_us, clock_set_us;
    int32_t drift_ppm;
    bt_sim_rule outgoing, incoming;
    bt_trace_link uplink, downlink;
    bt_nat nat;
} bt_sim_machine;

struct baton_sim {
    baton_allocator allocator;
    size_t holders; /* The caller and each open transport. The last to let go frees it. */
    uint64_t seed;
    uint64_t now_us;
    uint64_t last_side, nats_set;
    size_t stalled; /* How many machines are. */
    uint32_t socket_buffer_datagrams;
    BT_ARRAY(bt_sim_machine) machines;
    BT_ARRAY(bt_sim_path) paths; /* Made on first use. */
    bt_id_map path_index;
    bt_sim_rule everywhere;
    bt_flights flights;
    baton_sim_tap tap;
    void *tap_context;
    baton_sim_counters counters;
};

typedef enum bt_sim_stream {
    BT_SIM_STREAM_CLOCK = 1,
    BT_SIM_STREAM_SOCKET = 2,
    BT_SIM_STREAM_PATH = 3,
    BT_SIM_STREAM_PULSE = 4,
    BT_SIM_STREAM_NAT = 5
} bt_sim_stream;

static inline bt_sim_machine *bt_sim_machine_of(const baton_sim *sim, baton_machine machine) {
    return &sim->machines.items[machine - 1];
}

/* Errors: ARGUMENT, unless the simulator has that machine. */
baton_result bt_sim_check_machine(const baton_sim *sim, baton_machine machine);
/* A generator that depends on the seed and these arguments alone. */
baton_random bt_sim_random(const baton_sim *sim, bt_sim_stream stream, baton_machine machine,
                           uint64_t index);
uint64_t bt_sim_clock_us(const baton_sim *sim, baton_machine machine);
baton_address bt_sim_address(const baton_sim *sim, baton_machine machine, uint16_t port);
/* The machine that has this address now, or 0. */
baton_machine bt_sim_machine_at(const baton_sim *sim, const baton_address *address);
void bt_sim_let_go(baton_sim *sim);

/* The live socket on that port, or NULL. */
bt_sim_socket *bt_sim_socket_at(const bt_sim_machine *machine, uint16_t port);
void bt_sim_kill_sockets(bt_sim_machine *machine);
/* Sends from the socket that is `context`, for as long as it lives. */
void bt_sim_send_all(void *context, const baton_datagram *datagrams, size_t count);

/* NULL if memory ran out. The pointer lives until another path is made. */
bt_sim_path *bt_sim_path_between(baton_sim *sim, baton_machine from, baton_machine to);
const baton_conditions *bt_sim_conditions_on(const baton_sim *sim, const bt_sim_path *path,
                                             baton_machine from, baton_machine to);
bool bt_sim_is_shut(const baton_sim *sim, baton_machine from, baton_machine to);

void bt_sim_send(const bt_sim_socket *socket, const baton_datagram *datagram);
void bt_sim_deliver_due(baton_sim *sim);

/* No stalled machine beats before this true time. UINT64_MAX if none will. */
uint64_t bt_sim_next_beat_us(const baton_sim *sim);
/* Moves the time on through every beat up to `until_us`. */
void bt_sim_beat_until(baton_sim *sim, uint64_t until_us);

#endif
