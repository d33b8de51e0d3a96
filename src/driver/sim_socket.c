/* A transport on a simulated machine. A dead one keeps its clock and randomness, so that whatever
 * used it can be torn down in peace. */
#include "base/error.h"
#include "driver/address_text.h"
#include "driver/sim_state.h"

#include <string.h>

enum {
    FIRST_AUTOMATIC_PORT = 49152,
    AUTOMATIC_PORTS = 16384
};

bt_sim_socket *bt_sim_socket_at(const bt_sim_machine *machine, uint16_t port) {
    bt_sim_socket *socket = machine->sockets;
    while (socket && socket->port != port) socket = socket->next;
    return socket;
}

static void drop_oldest(bt_sim_socket *socket) {
    bt_flight *flight = socket->oldest;
    socket->oldest = flight->next;
    socket->waiting--;
    bt_flights_give_back(&socket->sim->flights, flight);
}

static void kill_socket(bt_sim_machine *machine, bt_sim_socket *socket) {
    bt_sim_socket **link = &machine->sockets;
    while (*link != socket) link = &(*link)->next;
    *link = socket->next;
    while (socket->waiting) drop_oldest(socket);
    socket->dead = true;
}

void bt_sim_kill_sockets(bt_sim_machine *machine) {
    while (machine->sockets) kill_socket(machine, machine->sockets);
}

static uint64_t sim_now_us(void *context) {
    const bt_sim_socket *socket = context;
    return bt_sim_clock_us(socket->sim, socket->machine);
}

static void sim_random(void *context, void *bytes, size_t length) {
    bt_sim_socket *socket = context;
    uint64_t word = 0;
    for (size_t i = 0; i < length; i++) {
        word = i % sizeof word == 0 ? baton_random_next(&socket->random) : word >> 8;
        ((uint8_t *)bytes)[i] = (uint8_t)word;
    }
}

static size_t sim_receive(void *context, baton_datagram *datagrams, size_t capacity) {
    bt_sim_socket *socket = context;
    if (socket->dead) return 0;
    bt_sim_deliver_due(socket->sim);
    size_t count = 0;
    for (; count < capacity && socket->waiting; count++) {
        const baton_datagram *oldest = &socket->oldest->datagram;
        memcpy(&datagrams[count], oldest, offsetof(baton_datagram, data) + oldest->length);
        drop_oldest(socket);
    }
    return count;
}

void bt_sim_send_all(void *context, const baton_datagram *datagrams, size_t count) {
    const bt_sim_socket *socket = context;
    /* The tap may crash the machine in the middle of a batch. */
    for (size_t i = 0; i < count && !socket->dead; i++) bt_sim_send(socket, &datagrams[i]);
}

static void sim_send(void *context, const baton_datagram *datagrams, size_t count) {
    bt_sim_socket *socket = context;
    bt_pulses_note_presence(&socket->pulses, sim_now_us(socket));
    bt_sim_send_all(socket, datagrams, count);
}

static baton_result sim_resolve(void *context, const char *text, baton_address *addresses,
                                size_t capacity, size_t *count) {
    (void)capacity;
    const bt_sim_socket *socket = context;
    bt_parsed_address parsed;
    BT_TRY(bt_parse_address(text, &parsed));
    if (parsed.kind == BT_HOST_NAME) {
        return BT_FAIL(
            BATON_ERROR_NOT_FOUND,
            "cannot dial \"%s\": the simulator has no names. Use baton_sim_address_text.", text);
    }
    bool is_own = parsed.kind == BT_HOST_LOCALHOST || baton_address_is_loopback(&parsed.address);
    addresses[0] =
        is_own ? bt_sim_address(socket->sim, socket->machine, parsed.address.port) : parsed.address;
    *count = 1;
    return BATON_OK;
}

static void sim_address(void *context, baton_address *address) {
    const bt_sim_socket *socket = context;
    *address = bt_sim_address(socket->sim, socket->machine, socket->port);
}

static baton_result sim_set_pulse(void *context, uint64_t id, const baton_pulse *pulse) {
    bt_sim_socket *socket = context;
    return bt_pulses_set(&socket->pulses, id, pulse);
}

static void sim_allow_absence(void *context, uint64_t interval_us, uint64_t limit_us, double loss) {
    bt_sim_socket *socket = context;
    bt_pulses_allow_absence(&socket->pulses, interval_us, limit_us, loss);
}

static void sim_check_in(void *context, baton_absence *absence) {
    bt_sim_socket *socket = context;
    bt_pulses_check_in(&socket->pulses, sim_now_us(socket), absence);
}

static void sim_close(void *context) {
    bt_sim_socket *socket = context;
    baton_sim *sim = socket->sim;
    if (!socket->dead) kill_socket(bt_sim_machine_of(sim, socket->machine), socket);
    bt_pulses_free(&socket->pulses);
    bt_free(&sim->allocator, socket);
    bt_sim_let_go(sim);
}

/* Ports go round, as on a real machine, so a reopened transport does not get the old one's mail. */
static baton_result pick_port(const bt_sim_machine *machine, uint16_t *port) {
    for (uint64_t i = 0; i < AUTOMATIC_PORTS; i++) {
        *port = (uint16_t)(FIRST_AUTOMATIC_PORT + (machine->opened + i) % AUTOMATIC_PORTS);
        if (!bt_sim_socket_at(machine, *port)) return BATON_OK;
    }
    return BT_FAIL(BATON_ERROR_SYSTEM, "all %d automatic ports of the machine are in use.",
                   AUTOMATIC_PORTS);
}

static baton_result choose_port(const baton_sim *sim, baton_machine machine, uint32_t wanted,
                                uint16_t *port) {
    const bt_sim_machine *it = bt_sim_machine_of(sim, machine);
    if (wanted == 0) return pick_port(it, port);
    if (wanted > UINT16_MAX) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "port %lu is above 65535.", (unsigned long)wanted);
    }
    *port = (uint16_t)wanted;
    if (!bt_sim_socket_at(it, *port)) return BATON_OK;
    return BT_FAIL(BATON_ERROR_SYSTEM, "port %u is in use on machine %lu. Choose another.", *port,
                   (unsigned long)machine);
}

baton_result baton_sim_open(baton_sim *sim, baton_machine machine, uint32_t port,
                            baton_transport **transport) {
    BT_REQUIRE(transport);
    BT_TRY(bt_sim_check_machine(sim, machine));
    bt_sim_machine *it = bt_sim_machine_of(sim, machine);
    if (it->power == BT_SIM_CRASHED) {
        return BT_FAIL(BATON_ERROR_STATE, "machine %lu has crashed. Restart it first.",
                       (unsigned long)machine);
    }
    bt_sim_socket made = {.sim = sim, .next = it->sockets, .machine = machine};
    made.random = bt_sim_random(sim, BT_SIM_STREAM_SOCKET, machine, it->opened);
    made.pulses.allocator = &sim->allocator;
    made.pulses.random = bt_sim_random(sim, BT_SIM_STREAM_PULSE, machine, it->opened);
    made.pulses.present_us = made.pulses.alive_us = bt_sim_clock_us(sim, machine);
    BT_TRY(choose_port(sim, machine, port, &made.port));

    bt_sim_socket *socket = bt_allocate(&sim->allocator, 1, sizeof made);
    if (!socket) return BATON_ERROR_MEMORY;
    *socket = made;
    baton_driver driver = {.size = sizeof driver,
                           .context = socket,
                           .now_us = sim_now_us,
                           .random = sim_random,
                           .receive = sim_receive,
                           .send = sim_send,
                           .resolve = sim_resolve,
                           .address = sim_address,
                           .close = sim_close,
                           .set_pulse = sim_set_pulse,
                           .allow_absence = sim_allow_absence,
                           .check_in = sim_check_in};
    baton_result result = baton_transport_open(&driver, &sim->allocator, transport);
    if (result != BATON_OK) {
        bt_free(&sim->allocator, socket);
        return result;
    }
    it->sockets = socket;
    it->opened++;
    sim->holders++;
    return BATON_OK;
}
