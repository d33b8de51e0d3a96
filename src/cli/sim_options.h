/* Everything besides the seed that decides a run of `baton sim`. */
#ifndef BT_CLI_SIM_OPTIONS_H
#define BT_CLI_SIM_OPTIONS_H

#include <baton/impair.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BT_SIM_SECOND_US = 1000000,
    BT_SIM_DEFAULT_SECONDS = 60
};

typedef struct bt_sim_options {
    const char *folder;
    const char *const *words; /* net.args */
    size_t word_count;
    uint64_t players;
    uint64_t seconds;   /* Of faults, in each seed. */
    bool server;        /* The first host is a dedicated server, besides the players. */
    const char *impair; /* As it was typed; NULL for a network that changes at random. */
    baton_impairment impairment;
} bt_sim_options;

#endif
