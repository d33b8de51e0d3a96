/* A link counts against the address that dialled it, wherever it has moved since. */
#include "link/admission.h"

enum {
    HALF_OPEN_GRACE_US = 1000000 /* After this, a handshake may have to make way for another. */
};

/* The handshake whose place the dialler would need, or NULL if one is free. A source that has a
 * place competes only with itself. It looks at no more than BT_MAX_HALF_OPEN links. */
static bt_link *find_rival(const bt_chain *half_open, bt_source source) {
    size_t own = 0;
    bt_link *own_oldest = NULL;
    for (const bt_hook *at = half_open->first; source && at; at = at->next) {
        if (at->link->source == source && own++ == 0) own_oldest = at->link;
    }
    if (own == 0) return half_open->count < BT_MAX_HALF_OPEN ? NULL : bt_chain_first(half_open);
    bool room = own < BT_MAX_HALF_OPEN_PER_SOURCE && half_open->count < BT_SHARED_HALF_OPEN;
    return room ? NULL : own_oldest;
}

bt_admission bt_admit(bt_port *port, bt_source source) {
    if (bt_shares_held(&port->shares, source) >= BT_MAX_UNVOUCHED_PER_SOURCE) {
        return BT_ADMISSION_CROWDED;
    }
    bt_link *rival = find_rival(&port->in_state[BT_STATE_ANSWERING], source);
    if (!rival) return BT_ADMITTED;
    if (port->now_us - rival->state_since_us < HALF_OPEN_GRACE_US) return BT_ADMISSION_LATER;
    bt_link_enter(port, rival, BT_STATE_ENDED);
    return BT_ADMITTED;
}
