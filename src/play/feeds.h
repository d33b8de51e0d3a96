/* On the host: each member's input, and how many steps it earns in this tick.
 *
 * An input that is late is waited for, not guessed, so the owner's prediction stays right. Waiting
 * deepens the buffer, and depth that goes unused for a second is played off, so it is just what the
 * link's jitter needs. Each step costs a tick of credit, which only time earns. */
#ifndef BT_PLAY_FEEDS_H
#define BT_PLAY_FEEDS_H

#include "base/id_map.h"
#include "base/memory.h"
#include "play/input_log.h"

struct bt_member;

typedef struct bt_feed {
    baton_player player;
    baton_entity seat;
    uint64_t welcome;
    bt_input_log log;
    uint64_t applied; /* Once this tick's steps are done. */
    uint64_t credit, waited;
    uint64_t spare, excess,
        watched; /* The least depth lately; what is to go; for how many ticks. */
    uint64_t starved, dropped;
    uint32_t due;    /* This tick's inputs, which end at `applied`. */
    bool idles;      /* It has been silent so long that this tick's step has the defaults. */
    uint32_t spawns; /* In this round. */
} bt_feed;

typedef struct bt_feeds {
    BT_ARRAY(bt_feed) all;
    bt_id_map places; /* By player. */
} bt_feeds;

/* Leaves it empty, and fit to be used again. */
void bt_feeds_free(const baton_allocator *allocator, bt_feeds *feeds);
bt_feed *bt_feeds_find(const bt_feeds *feeds, baton_player player);
/* False if the message is malformed. */
bool bt_feeds_on_input(bt_feeds *feeds, baton_session *session, const struct bt_member *member,
                       bt_reader *reader);
/* Sets each one's `due`, and returns the highest. */
uint32_t bt_feeds_plan(bt_feeds *feeds, baton_session *session);
/* Whether members may still be finding a new host, with input that they have kept for it. */
bool bt_is_after_takeover(const baton_session *session);

#endif
