/* The simulator's life, its time, and its machines. Machine number N, after M changes of address,
 * is at 10.M.(N / 256).(N % 256), so an address leads to its machine without a search. */
#include "base/address.h"
#include "base/error.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "driver/sim_state.h"

enum {
    DEFAULT_SOCKET_BUFFER_DATAGRAMS = 4096,
    DEFAULT_MAX_DATAGRAMS = 262144,
    MILLION = 1000000,
    MAX_DRIFT_PPM = MILLION / 2
};

/* Some 50 days: enough to catch code that compares two machines' clocks, or keeps 32 bits. */
static const uint64_t clock_origins_us = (uint64_t)1 << 42;
/* Far enough from 2^64 that no clock or arrival time can wrap. */
static const uint64_t end_of_time_us = (uint64_t)1 << 60;

baton_result baton_sim_create(const baton_sim_config *config, baton_sim **sim) {
    BT_REQUIRE(sim);
    baton_sim_config given;
    BT_TRY(bt_sized_read(&given, sizeof given, config, "baton_sim_config"));
    baton_sim made = {
        .allocator = bt_allocator_or_default(given.allocator),
        .holders = 1,
        .seed = given.seed,
        .socket_buffer_datagrams = given.socket_buffer_datagrams ? given.socket_buffer_datagrams
                                                                 : DEFAULT_SOCKET_BUFFER_DATAGRAMS,
        .flights.limit = given.max_datagrams ? given.max_datagrams : DEFAULT_MAX_DATAGRAMS,
    };
    BT_TRY(baton_sim_set_conditions(&made, BATON_ANY_MACHINE, BATON_ANY_MACHINE, given.conditions));
    baton_sim *kept = bt_allocate(&made.allocator, 1, sizeof made);
    if (!kept) return BATON_ERROR_MEMORY;
    *kept = made;
    kept->flights.allocator = &kept->allocator;
    *sim = kept;
    return BATON_OK;
}

void bt_sim_let_go(baton_sim *sim) {
    if (--sim->holders > 0) return;
    for (size_t i = 0; i < sim->machines.count; i++) {
        bt_free(&sim->allocator, sim->machines.items[i].uplink.times_ms);
        bt_free(&sim->allocator, sim->machines.items[i].downlink.times_ms);
        bt_free(&sim->allocator, sim->machines.items[i].nat.flows.items);
    }
    bt_flights_free(&sim->flights);
    bt_id_map_free(&sim->allocator, &sim->path_index);
    bt_free(&sim->allocator, sim->paths.items);
    bt_free(&sim->allocator, sim->machines.items);
    bt_free(&sim->allocator, sim);
}

void baton_sim_destroy(baton_sim *sim) {
    if (!sim) return;
    for (size_t i = 0; i < sim->machines.count; i++) bt_sim_kill_sockets(&sim->machines.items[i]);
    bt_sim_let_go(sim);
}

baton_random bt_sim_random(const baton_sim *sim, bt_sim_stream stream, baton_machine machine,
                           uint64_t index) {
    baton_random random;
    baton_random_seed(&random, sim->seed);
    baton_random_seed(&random, baton_random_next(&random) ^ ((uint64_t)stream << 32 | machine));
    baton_random_seed(&random, baton_random_next(&random) ^ index);
    return random;
}

uint64_t baton_sim_now_us(const baton_sim *sim) {
    return sim ? sim->now_us : 0;
}

void baton_sim_advance(baton_sim *sim, uint64_t elapsed_us) {
    if (!sim) return;
    bool reaches_end = elapsed_us > end_of_time_us - sim->now_us;
    uint64_t until_us = reaches_end ? end_of_time_us : sim->now_us + elapsed_us;
    bt_sim_beat_until(sim, until_us);
    sim->now_us = until_us;
    bt_sim_deliver_due(sim);
}

uint64_t baton_sim_next_arrival_us(const baton_sim *sim) {
    if (!sim) return UINT64_MAX;
    uint64_t arrival_us = bt_flights_next_us(&sim->flights);
    uint64_t beat_us = bt_sim_next_beat_us(sim);
    return BT_MIN(arrival_us, beat_us);
}

baton_result bt_sim_check_machine(const baton_sim *sim, baton_machine machine) {
    if (!sim) return BT_FAIL(BATON_ERROR_ARGUMENT, "the simulator is NULL.");
    if (machine >= 1 && machine <= sim->machines.count) return BATON_OK;
    return BT_FAIL(BATON_ERROR_ARGUMENT,
                   "there is no machine %lu; the simulator has %zu, numbered from 1.",
                   (unsigned long)machine, sim->machines.count);
}

static bool has_machine(const baton_sim *sim, baton_machine machine) {
    return sim && machine >= 1 && machine <= sim->machines.count;
}

baton_result baton_sim_add_machine(baton_sim *sim, baton_machine *machine) {
    BT_REQUIRE(sim);
    BT_REQUIRE(machine);
    if (sim->machines.count == BATON_MAX_MACHINES) {
        return BT_FAIL(BATON_ERROR_LIMIT, "a simulator has at most %d machines.",
                       BATON_MAX_MACHINES);
    }
    baton_machine number = (baton_machine)sim->machines.count + 1;
    baton_random random = bt_sim_random(sim, BT_SIM_STREAM_CLOCK, number, 0);
    bt_sim_machine made = {.clock_us = MILLION + baton_random_below(&random, clock_origins_us),
                           .clock_set_us = sim->now_us};
    if (!BT_PUSH(&sim->allocator, sim->machines, made)) return BATON_ERROR_MEMORY;
    *machine = number;
    return BATON_OK;
}

uint64_t bt_sim_clock_us(const baton_sim *sim, baton_machine machine) {
    const bt_sim_machine *it = bt_sim_machine_of(sim, machine);
    uint64_t elapsed_us = sim->now_us - it->clock_set_us;
    int64_t us_per_s = (int64_t)MILLION + it->drift_ppm;
    return it->clock_us + elapsed_us / MILLION * (uint64_t)us_per_s +
           elapsed_us % MILLION * (uint64_t)us_per_s / MILLION;
}

baton_result baton_sim_set_drift(baton_sim *sim, baton_machine machine, int32_t parts_per_million) {
    BT_TRY(bt_sim_check_machine(sim, machine));
    if (parts_per_million < -MAX_DRIFT_PPM || parts_per_million > MAX_DRIFT_PPM) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "a drift of %ld parts per million is past the limit of %d either way.",
                       (long)parts_per_million, MAX_DRIFT_PPM);
    }
    bt_sim_machine *it = bt_sim_machine_of(sim, machine);
    it->clock_us = bt_sim_clock_us(sim, machine);
    it->clock_set_us = sim->now_us;
    it->drift_ppm = parts_per_million;
    return BATON_OK;
}

baton_address bt_sim_address(const baton_sim *sim, baton_machine machine, uint16_t port) {
    uint8_t moves = bt_sim_machine_of(sim, machine)->moves;
    return (baton_address){.family = BATON_FAMILY_IPV4,
                           .port = port,
                           .bytes = {10, moves, (uint8_t)(machine >> 8), (uint8_t)machine}};
}

baton_machine bt_sim_machine_at(const baton_sim *sim, const baton_address *address) {
    baton_machine machine = (baton_machine)address->bytes[2] << 8 | address->bytes[3];
    if (!has_machine(sim, machine)) return 0;
    baton_address present = bt_sim_address(sim, machine, address->port);
    return bt_address_equal(address, &present) ? machine : 0;
}

const char *baton_sim_address_text(const baton_sim *sim, baton_machine machine, uint32_t port,
                                   char *text, size_t capacity) {
    baton_address address = {0};
    if (has_machine(sim, machine) && port <= UINT16_MAX) {
        address = bt_sim_address(sim, machine, (uint16_t)port);
    }
    return baton_address_format(&address, text, capacity);
}

baton_result baton_sim_change_address(baton_sim *sim, baton_machine machine) {
    BT_TRY(bt_sim_check_machine(sim, machine));
    bt_sim_machine_of(sim, machine)->moves++;
    return BATON_OK;
}

baton_result baton_sim_set_nat(baton_sim *sim, baton_machine machine, baton_nat kind) {
    BT_TRY(bt_sim_check_machine(sim, machine));
    if ((unsigned)kind > BATON_NAT_RANDOM) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "kind is %u, which is no baton_nat.", (unsigned)kind);
    }
    bt_nat_restart(&bt_sim_machine_of(sim, machine)->nat, kind,
                   bt_sim_random(sim, BT_SIM_STREAM_NAT, machine, sim->nats_set++));
    return BATON_OK;
}

bool baton_sim_is_running(const baton_sim *sim, baton_machine machine) {
    return has_machine(sim, machine) && bt_sim_machine_of(sim, machine)->power == BT_SIM_RUNNING;
}

static void set_power(baton_sim *sim, bt_sim_machine *machine, bt_sim_power power) {
    if (machine->power == BT_SIM_STALLED) sim->stalled--;
    if (power == BT_SIM_STALLED) sim->stalled++;
    machine->power = power;
}

static baton_result pause_or_resume(baton_sim *sim, baton_machine machine, bt_sim_power power) {
    BT_TRY(bt_sim_check_machine(sim, machine));
    bt_sim_machine *it = bt_sim_machine_of(sim, machine);
    if (it->power == BT_SIM_CRASHED) {
        return BT_FAIL(BATON_ERROR_STATE, "machine %lu has crashed. Restart it first.",
                       (unsigned long)machine);
    }
    set_power(sim, it, power);
    return BATON_OK;
}

baton_result baton_sim_pause(baton_sim *sim, baton_machine machine) {
    return pause_or_resume(sim, machine, BT_SIM_PAUSED);
}

baton_result baton_sim_stall(baton_sim *sim, baton_machine machine) {
    return pause_or_resume(sim, machine, BT_SIM_STALLED);
}

baton_result baton_sim_resume(baton_sim *sim, baton_machine machine) {
    return pause_or_resume(sim, machine, BT_SIM_RUNNING);
}

baton_result baton_sim_crash(baton_sim *sim, baton_machine machine) {
    BT_TRY(bt_sim_check_machine(sim, machine));
    bt_sim_machine *it = bt_sim_machine_of(sim, machine);
    set_power(sim, it, BT_SIM_CRASHED);
    bt_sim_kill_sockets(it);
    return BATON_OK;
}

baton_result baton_sim_restart(baton_sim *sim, baton_machine machine) {
    BT_TRY(bt_sim_check_machine(sim, machine));
    bt_sim_machine *it = bt_sim_machine_of(sim, machine);
    if (it->power != BT_SIM_CRASHED) {
        return BT_FAIL(BATON_ERROR_STATE, "machine %lu has not crashed, so it cannot restart.",
                       (unsigned long)machine);
    }
    it->power = BT_SIM_RUNNING;
    return BATON_OK;
}

baton_result baton_sim_get_counters(const baton_sim *sim, baton_sim_counters *counters) {
    BT_REQUIRE(sim);
    baton_sim_counters totals = sim->counters;
    totals.in_flight = sim->flights.heap.count;
    return bt_sized_write(counters, &totals, sizeof totals, "baton_sim_counters");
}
