/* The machines of one seed, each running the game's script on one simulated network. */
#ifndef BT_CLI_SIM_PARTY_H
#define BT_CLI_SIM_PARTY_H

#include "cli/sim_options.h"
#include "cli/sim_timeline.h"
#include "lua/script.h"

#include <baton/maths.h>
#include <baton/sim.h>
#include <baton/status.h>

typedef struct bt_party bt_party;

/* A machine, and the player at it. The secret outlasts the process, so a rejoin finds its seat. */
typedef struct bt_peer {
    bt_party *party;
    baton_machine machine;
    char name[24];
    uint8_t secret[BATON_KEY_BYTES];
    uint32_t starts;

    bt_script *script; /* NULL while the game is not running here. */
    char address[BATON_ADDRESS_TEXT_BYTES];
    uint64_t clock_origin_us; /* What its clock read at the true time 0. */
    uint64_t due_us;          /* Of its next frame. */
    bool asked_to_leave;      /* By the fault plan, and not by the game. */
    bool refusal_excused;     /* Something stood in the way of its join. */
    bool finished;            /* Its session has had its last event. */
} bt_peer;

/* The game's rules that bear on which faults it can survive, with defaults filled in. */
typedef struct bt_party_rules {
    uint64_t adrift_us, settle_us, timeout_us, regroup_us;
    bool has_heirs;
    bool has_room; /* For every player at once. */
} bt_party_rules;

struct bt_party {
    const bt_sim_options *options;
    baton_sim *sim;
    baton_random random;
    bt_peer *peers; /* The first host comes first. */
    size_t count;
    bt_party_rules rules;
    bt_timeline timeline;

    bool cut;          /* A partition or a one-way cut is in force. */
    bool ends_excused; /* Something has happened that a session need not survive. */
    bool still;        /* Sessions run but scripts do not, so the world stops changing. */
    uint64_t faults, takeovers;
    bool failed;
    char failure[8192];
};

/* Makes the machines, and starts the game on the first. NULL for want of memory. */
bt_party *bt_party_create(const bt_sim_options *options, uint64_t seed, bool live);
void bt_party_destroy(bt_party *party);

uint64_t bt_party_now_us(const bt_party *party);
/* Lets time pass. It stops at a failure. */
void bt_party_run(bt_party *party, uint64_t duration_us);

void bt_party_note(bt_party *party, const char *who, const char *format, ...) BT_PRINTF(3, 4);
/* Fails the seed. The first cause is the one that is kept. */
void bt_party_fail(bt_party *party, const char *format, ...) BT_PRINTF(2, 3);
/* Fails the seed unless a call to the simulator worked. */
void bt_party_check(bt_party *party, baton_result result);

#endif
