/* The venue: the session's lobby on a relay, and this machine's place in it. The host opens the
 * lobby and writes its name in the books, so every member can enter it, and whoever hosts next
 * claims it. */
#ifndef BT_SESSION_VENUE_H
#define BT_SESSION_VENUE_H

#include "relay/tether.h"

#include <baton/events.h>
#include <baton/lobby.h>

/* What a claim to the code rests on. All zero on a member. */
typedef struct bt_tenure {
    uint64_t term, side, lineage, round;
} bt_tenure;

typedef struct bt_venue {
    bt_tether *tether; /* NULL until this machine has need of the relay. */
    bt_invite invite;
    bool has_code;   /* The relay or the books have vouched for the invite's. */
    bool invited;    /* This machine came by the relay, and keeps its own name for it. */
    bool relay_only; /* By its own choice, or the session's. */
    char game_key[BATON_MAX_GAME_KEY_BYTES + 1];

    uint64_t changes;  /* Of the tether's status, as far as they have been acted on. */
    uint64_t retry_us; /* When to ask again after a refusal; 0 for never. */
    unsigned refusals; /* In a row, */
    uint64_t round;    /* within this round of the line. */
    bt_tenure claimed;
    uint64_t roll_due_us;
    char booked[BT_INVITE_TEXT_BYTES]; /* What the books last said. */

    /* For the game. */
    baton_lobby_state state;
    char sentence[2 * (BT_MAX_CLOSE_REASON_BYTES + 1)];
    char invite_text[BT_INVITE_TEXT_BYTES];
    bool has_news;
} bt_venue;

/* Reads a joiner's `config`, which may be NULL, and enters the lobby if `address` is an invite.
 * Errors: ARGUMENT, NOT_FOUND, MEMORY. */
baton_result bt_venue_begin_join(baton_session *session, const baton_lobby_config *config,
                                 const char *address);
/* Whether the event was the control link's. */
bool bt_venue_take(baton_session *session, const bt_link_event *event);
void bt_venue_step(baton_session *session);
/* Gives up this machine's place, if it has one. */
void bt_venue_leave(baton_session *session);
/* The same for a session that is over, once its goodbyes no longer need the relay. */
void bt_venue_end(baton_session *session);

/* NULL without a tether. */
static inline const bt_tether_status *bt_venue_status(const bt_venue *venue) {
    return venue->tether ? bt_tether_status_of(venue->tether) : NULL;
}

static inline bool bt_venue_hides_addresses(const bt_venue *venue) {
    const bt_tether_status *status = bt_venue_status(venue);
    return venue->relay_only || (status && status->relay_only);
}

#endif
