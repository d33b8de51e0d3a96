/* A link counts against the address that dialled it, wherever it has moved since. */
#include "link/admission.h"

#include <string.h>

enum {
    HALF_OPEN_GRACE_US = 1000000, /* After this, a handshake may have to make way for another. */
    SOURCE_BYTES = 8              /* An IPv4 address is padded with zeros. */
};

typedef struct handshakes {
    size_t count;
    bt_link *oldest;
} handshakes;

/* `own` and `unvouched` are those of one source. */
typedef struct census {
    handshakes all, own;
    size_t unvouched;
} census;

static bool share_source(const baton_address *a, const baton_address *b) {
    return a->family == b->family && memcmp(a->bytes, b->bytes, SOURCE_BYTES) == 0;
}

static void add(handshakes *group, bt_link *link) {
    group->count++;
    if (!group->oldest || link->state_since_us < group->oldest->state_since_us) {
        group->oldest = link;
    }
}

static census take_census(const bt_link_table *table, const baton_address *dialler) {
    census found = {0};
    bool exempt = baton_address_is_loopback(dialler);
    for (size_t i = 0; i < table->links.count; i++) {
        bt_link *link = table->links.items[i];
        if (link->dialled || link->vouched || link->state > BT_STATE_OPEN) continue;
        bool half_open = link->state == BT_STATE_ANSWERING;
        if (half_open) add(&found.all, link);
        if (exempt || !share_source(&link->origin, dialler)) continue;
        found.unvouched++;
        if (half_open) add(&found.own, link);
    }
    return found;
}

/* The handshake whose place the dialler would need, or NULL if one is free. A source that has a
 * place competes only with itself. */
static bt_link *find_rival(const census *found) {
    if (found->own.count == 0) {
        return found->all.count < BT_MAX_HALF_OPEN ? NULL : found->all.oldest;
    }
    bool room =
        found->own.count < BT_MAX_HALF_OPEN_PER_SOURCE && found->all.count < BT_SHARED_HALF_OPEN;
    return room ? NULL : found->own.oldest;
}

bt_admission bt_admit(bt_port *port, const bt_link_table *table, const baton_address *dialler) {
    census found = take_census(table, dialler);
    if (found.unvouched >= BT_MAX_UNVOUCHED_PER_SOURCE) return BT_ADMISSION_CROWDED;
    bt_link *rival = find_rival(&found);
    if (!rival) return BT_ADMITTED;
    if (port->now_us - rival->state_since_us < HALF_OPEN_GRACE_US) return BT_ADMISSION_LATER;
    bt_link_enter(port, rival, BT_STATE_ENDED);
    return BT_ADMITTED;
}
