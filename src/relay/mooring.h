/* A tether's control link: finding the relay, dialling it, and dialling again when it goes quiet.
 */
#ifndef BT_RELAY_MOORING_H
#define BT_RELAY_MOORING_H

#include "relay/control.h"
#include "relay/invite.h"

enum {
    BT_MAX_RELAY_DIALS = 4 /* One for each address of the relay's name. */
};

typedef struct bt_mooring {
    bt_endpoint *endpoint;
    baton_transport *transport;
    bt_relay_name relay;
    bt_link_id link; /* Open, or 0. */
    bt_link_id dials[BT_MAX_RELAY_DIALS];
    uint64_t dial_due_us; /* No new dial starts before then. */
    uint64_t due_us;      /* When a step is next needed. */
    bool doubted;         /* The relay seems to have forgotten `link`. */
    char trouble[BT_SENTENCE_BYTES];
} bt_mooring;

/* With the last three, `trouble` says why. */
typedef enum bt_mooring_news {
    BT_MOORING_NONE,
    BT_MOORING_OPENED, /* `link` is new, and the relay knows nothing of it. */
    BT_MOORING_LOST,
    BT_MOORING_UNREACHED, /* Every dial has failed. The next step may start more. */
    BT_MOORING_EXPELLED
} bt_mooring_news;

bool bt_mooring_owns(const bt_mooring *mooring, bt_link_id link);
/* Takes the opening or the end of a link that it owns. */
bt_mooring_news bt_mooring_take(bt_mooring *mooring, const bt_link_event *event);
/* Keeps a link up. */
bt_mooring_news bt_mooring_step(bt_mooring *mooring, uint64_t now_us);
/* Its links open, but nothing that is asked on them is answered. */
bt_mooring_news bt_mooring_give_up(bt_mooring *mooring);
void bt_mooring_cast_off(bt_mooring *mooring);

#endif
