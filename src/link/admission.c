/* A link counts against the address that dialled it, wherever it has moved since. */
#include "link/admission.h"

#include "link/handshake.h"

enum {
    HALF_OPEN_GRACE_US = 1000000 /* After this, a handshake may have to make way for another. */
};

typedef struct group {
    size_t count;
    bt_link *oldest;
} group;

/* Of the half-open handshakes, which are few. `own` are one source's, in the ordinary places. */
typedef struct census {
    group tiers[1 + BT_STAMP_LEVELS], own;
} census;

static void add(group *to, bt_link *link) {
    if (to->count++ == 0) to->oldest = link;
}

static census take_census(const bt_port *port, bt_source source) {
    census found = {0};
    for (const bt_hook *at = port->in_state[BT_STATE_ANSWERING].first; at; at = at->next) {
        unsigned tier = at->link->handshake->tier;
        add(&found.tiers[tier], at->link);
        if (source && tier == 0 && at->link->source == source) add(&found.own, at->link);
    }
    return found;
}

/* The handshake whose place the dialler would need, or NULL if one is free. A source that has an
 * ordinary place competes for those only with itself. */
static bt_link *find_rival(const census *found, unsigned tier) {
    const group *all = &found->tiers[tier];
    if (tier > 0) return all->count < BT_STAMP_PLACES ? NULL : all->oldest;
    if (found->own.count == 0) return all->count < BT_MAX_HALF_OPEN ? NULL : all->oldest;
    bool room = found->own.count < BT_MAX_HALF_OPEN_PER_SOURCE && all->count < BT_SHARED_HALF_OPEN;
    return room ? NULL : found->own.oldest;
}

bt_admission bt_admit(bt_port *port, bt_source source, unsigned level, unsigned *tier) {
    if (bt_shares_held(&port->shares, source) >= BT_MAX_UNVOUCHED_PER_SOURCE) {
        return BT_ADMISSION_CROWDED;
    }
    census found = take_census(port, source);
    for (*tier = 0; *tier <= level; ++*tier) {
        bt_link *rival = find_rival(&found, *tier);
        if (rival && port->now_us - rival->state_since_us < HALF_OPEN_GRACE_US) continue;
        if (rival) bt_link_enter(port, rival, BT_STATE_ENDED);
        return BT_ADMITTED;
    }
    return BT_ADMISSION_LATER;
}
