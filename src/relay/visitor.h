/* A visitor: the far end of one control link, in a lobby or not. */
#ifndef BT_RELAY_VISITOR_H
#define BT_RELAY_VISITOR_H

#include "base/compiler.h"
#include "relay/control.h"
#include "relay/tally.h"

typedef struct bt_visitor {
    /* What forwarding reads comes first. The lobby is NULL and the pass 0 while it has no place. */
    struct bt_lobby *lobby;
    uint64_t pass;
    bt_key key;
    baton_address address, local_address;
    uint64_t cap_bytes_per_s;
    uint64_t sent_bytes; /* Since the last upkeep. */

    bt_link_id link;
    uint64_t over_cap_us; /* For how long it has been above the cap. */
    uint64_t asked_us;    /* When it last sent a message. */
    uint64_t effort;      /* What its recent messages have cost. It drains with time. */
    bool warned;          /* Its last request was a LONG. */
    bool owed_place;      /* It has not been told its place as that now is. */
    bt_title awaited;     /* What it asked to join, while that lobby's server wakes. */
} bt_visitor;

/* For a link that has opened. Without memory, the link is closed. */
void bt_visitor_arrive(baton_relay *relay, bt_link_id link);
/* Takes it out of its lobby, and frees it. */
void bt_visitor_forget(baton_relay *relay, bt_visitor *visitor);
/* Closes its link with a sentence, counts the cause, and forgets it. */
void bt_visitor_expel(baton_relay *relay, bt_visitor *visitor, bt_relay_count cause,
                      const char *format, ...) BT_PRINTF(4, 5);

/* Sets the longest message that it may send. This also frees its link from its address's share of
 * strangers' links, so it is for a visitor that has spent a ration or shown a title. */
void bt_visitor_trust(const baton_relay *relay, const bt_visitor *visitor);
/* Notes where the control link now is. */
void bt_visitor_locate(const baton_relay *relay, bt_visitor *visitor);

/* False if it could not be queued. */
bool bt_visitor_answer(const baton_relay *relay, const bt_visitor *visitor,
                       const bt_control_answer *answer);
/* Sends a sentence, and counts the cause. Always false, for a check to return. */
bool bt_visitor_refuse(baton_relay *relay, const bt_visitor *visitor, bt_relay_count cause,
                       const char *format, ...) BT_PRINTF(4, 5);
bool bt_visitor_refuse_for_memory(baton_relay *relay, const bt_visitor *visitor);

#endif
