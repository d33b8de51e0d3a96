/* A simulated network of machines, for tests. The same seed and the same calls give the same run
 * on every platform.
 *
 * Time passes only in baton_sim_advance, and a transport's `wait` returns at once:
 *
 *     for each machine: if (baton_sim_is_running(sim, machine)) run one frame of its game;
 *     baton_sim_advance(sim, 1000);
 *
 * A simulator and all its transports are used by one thread at a time. Their randomness follows
 * from the seed, so the keys made from it protect nothing.
 *
 * Errors of every call that takes a machine: ARGUMENT, also for a machine that was never added.
 */
#ifndef BATON_SIM_H
#define BATON_SIM_H

#include <baton/transport.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct baton_sim baton_sim;
/* Machines are numbered from 1, in the order in which they were added. */
typedef uint32_t baton_machine;

enum {
    BATON_ANY_MACHINE = 0,
    BATON_MAX_MACHINES = 65535
};

/* What happens to datagrams in one direction. All zero is a perfect network. */
typedef struct baton_conditions {
    size_t size;
    uint32_t delay_us;
    uint32_t jitter_us; /* Up to this much more, at random. Jitter alone keeps the order. */
    /* Chances, from 0 to 1. */
    double loss;
    double duplication;
    double reordering; /* Of being held back, while later datagrams pass. */
    /* A datagram that is held back, or a duplicate, is late by up to this much: 50 ms. */
    uint32_t reordering_us;
    uint32_t bandwidth_bytes_per_s; /* With 28 bytes of headers a datagram. 0 is no limit. */
    uint32_t queue_bytes;           /* Waiting for bandwidth, past which more are lost: 64 KiB. */
    uint32_t reserved;
} baton_conditions;

typedef struct baton_sim_config {
    size_t size;
    const baton_allocator *allocator;
    const baton_conditions *conditions; /* Between any two machines. NULL is perfect. */
    uint64_t seed;
    uint32_t socket_buffer_datagrams; /* Waiting at one transport: 4,096. */
    uint32_t max_datagrams;           /* In flight or waiting, in all: 262,144. */
} baton_sim_config;

/* Errors: ARGUMENT, MEMORY. */
BATON_API baton_result baton_sim_create(const baton_sim_config *config, baton_sim **sim);
/* Transports that are still open go dead, and must still be closed. NULL is ignored. */
BATON_API void baton_sim_destroy(baton_sim *sim);

/* The true time, which starts at 0. Each machine's clock has an origin of its own. */
BATON_API uint64_t baton_sim_now_us(const baton_sim *sim);
/* Lets time pass, and delivers the datagrams that arrive meanwhile. */
BATON_API void baton_sim_advance(baton_sim *sim, uint64_t elapsed_us);
/* No datagram now in flight, and no pulse of a stalled machine, arrives before this true time.
 * UINT64_MAX if there is none. */
BATON_API uint64_t baton_sim_next_arrival_us(const baton_sim *sim);

/* Adds a running machine with an IPv4 address of its own. Errors: ARGUMENT, LIMIT, MEMORY. */
BATON_API baton_result baton_sim_add_machine(baton_sim *sim, baton_machine *machine);
/* Opens a transport on a machine, with randomness that no other transport has had. A `port` of 0
 * picks a free one. The caller closes it, with baton_transport_close.
 * Errors: STATE (the machine has crashed), SYSTEM (the port is in use), MEMORY. */
BATON_API baton_result baton_sim_open(baton_sim *sim, baton_machine machine, uint32_t port,
                                      baton_transport **transport);
/* Writes the text by which the others dial `port` on a machine, cut to fit `capacity`, and returns
 * `text`. It is what baton_address_format gives for the address of a transport there. */
BATON_API const char *baton_sim_address_text(const baton_sim *sim, baton_machine machine,
                                             uint32_t port, char *text, size_t capacity);
/* From now on the machine's clock gains this much, or loses it if negative; at most 500,000. */
BATON_API baton_result baton_sim_set_drift(baton_sim *sim, baton_machine machine,
                                           int32_t parts_per_million);

/* Sets the conditions of what is sent from now on in one direction. Either end may be
 * BATON_ANY_MACHINE. A datagram meets the first that is set of (from, to), (from, any), (any, to)
 * and (any, any); NULL unsets. A machine always reaches itself at once. Errors: MEMORY. */
BATON_API baton_result baton_sim_set_conditions(baton_sim *sim, baton_machine from,
                                                baton_machine to,
                                                const baton_conditions *conditions);

/* The recorded capacity of a real link. It repeats, with its last time as its period. */
typedef struct baton_capacity_trace {
    size_t size;
    /* Each is a chance for 1,500 bytes to cross. They never fall, and the last is above 0. */
    const uint32_t *times_ms;
    size_t count;
    uint32_t start_ms;    /* How far into the recording to begin. */
    uint32_t queue_bytes; /* Waiting for a chance, past which more are lost: 256 KiB. */
} baton_capacity_trace;

/* From now on all that a machine sends, or receives, also crosses a recorded link; NULL removes
 * it. The times are copied. Errors: MEMORY. */
BATON_API baton_result baton_sim_set_uplink(baton_sim *sim, baton_machine machine,
                                            const baton_capacity_trace *trace);
BATON_API baton_result baton_sim_set_downlink(baton_sim *sim, baton_machine machine,
                                              const baton_capacity_trace *trace);

/* Puts these machines on a side of their own, which nothing enters or leaves. */
BATON_API baton_result baton_sim_partition(baton_sim *sim, const baton_machine *machines,
                                           size_t count);
/* Stops everything in one direction. Either end may be BATON_ANY_MACHINE. As with a partition, a
 * datagram is lost if the way is shut when it leaves or when it arrives. Errors: MEMORY. */
BATON_API baton_result baton_sim_cut(baton_sim *sim, baton_machine from, baton_machine to);
/* Ends every partition and cut. Conditions stay as they are. */
BATON_API void baton_sim_heal(baton_sim *sim);

/* False while a machine is paused, stalled or crashed: the caller skips its frame. */
BATON_API bool baton_sim_is_running(const baton_sim *sim, baton_machine machine);
/* A paused machine's clock goes on, and its datagrams pile up to the socket buffer's limit.
 * Errors: STATE (it has crashed). */
BATON_API baton_result baton_sim_pause(baton_sim *sim, baton_machine machine);
/* A hitch or a load: as a pause, but only the game's thread stops, so the machine's transports send
 * their pulses. Errors: STATE (it has crashed). */
BATON_API baton_result baton_sim_stall(baton_sim *sim, baton_machine machine);
/* Ends a pause or a stall. Errors: STATE (it has crashed). */
BATON_API baton_result baton_sim_resume(baton_sim *sim, baton_machine machine);
/* The machine's transports go dead for good, and lose what was waiting; they must still be closed.
 * What they had already sent still arrives. */
BATON_API baton_result baton_sim_crash(baton_sim *sim, baton_machine machine);
/* A crashed machine runs again, at the same address and with every port free.
 * Errors: STATE (it has not crashed). */
BATON_API baton_result baton_sim_restart(baton_sim *sim, baton_machine machine);
/* Gives a machine a new address, as a NAT or a change of network does. Its transports keep their
 * ports, and whatever is bound for the old address is lost. */
BATON_API baton_result baton_sim_change_address(baton_sim *sim, baton_machine machine);

/* A home router. It lets in only datagrams from an address and port that the machine has sent to,
 * and forgets that after 30 s with nothing either way. */
typedef enum baton_nat {
    BATON_NAT_NONE = 0,
    BATON_NAT_ORDINARY = 1, /* Every peer sees a transport at the same port, so a punch works. */
    BATON_NAT_RANDOM = 2    /* Each peer sees it at another. */
} baton_nat;

/* Puts a machine behind a router of its own, which has just started. The machine's address is the
 * router's too; only ports change. */
BATON_API baton_result baton_sim_set_nat(baton_sim *sim, baton_machine machine, baton_nat kind);

/* Sees each datagram as it is sent, before any fault, and returns false to drop it. `local` is its
 * source and `peer` its destination; `to` is 0 if no machine has that address. A tap may inject
 * datagrams and cause faults, but must not close a transport, or advance or destroy the sim. */
typedef bool (*baton_sim_tap)(void *context, baton_machine from, baton_machine to,
                              const baton_datagram *datagram);
/* NULL removes the tap. */
BATON_API void baton_sim_set_tap(baton_sim *sim, baton_sim_tap tap, void *context);
/* Delivers a datagram to `peer` after `delay_us`, as if from `local`, past the tap and every
 * condition, trace, partition and cut. Errors: ARGUMENT, LIMIT, MEMORY. */
BATON_API baton_result baton_sim_inject(baton_sim *sim, const baton_datagram *datagram,
                                        uint32_t delay_us);

/* In datagrams. sent + injected + duplicated = delivered + in_flight + everything dropped. */
typedef struct baton_sim_counters {
    size_t size;
    uint64_t sent, injected, duplicated;
    uint64_t delivered; /* To a socket buffer. */
    uint64_t in_flight;
    uint64_t dropped_by_tap;
    uint64_t dropped_by_loss;
    uint64_t dropped_by_cut;      /* Or by a partition. */
    uint64_t dropped_queue_full;  /* Waiting for bandwidth or for a trace. */
    uint64_t dropped_buffer_full; /* At the transport. */
    uint64_t dropped_unreachable; /* No transport was there, or a NAT kept it out. */
    uint64_t dropped_at_limit;    /* Too long, past max_datagrams, or out of memory. */
    uint64_t reordered;
    uint64_t bytes_sent, bytes_delivered; /* UDP payload. */
} baton_sim_counters;

/* Totals since the simulator was made. Errors: ARGUMENT. */
BATON_API baton_result baton_sim_get_counters(const baton_sim *sim, baton_sim_counters *counters);

#ifdef __cplusplus
}
#endif
#endif
