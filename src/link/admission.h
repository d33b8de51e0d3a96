/* Whether a dialler may start a handshake. Places are shared out by source, so that a few machines
 * cannot take them all. Loopback has no share to use up. */
#ifndef BT_LINK_ADMISSION_H
#define BT_LINK_ADMISSION_H

#include "link/link.h"

enum {
    BT_MAX_HALF_OPEN = 64,    /* Besides the places that only a stamp wins. */
    BT_SHARED_HALF_OPEN = 32, /* Past this many, a place goes only to a source that has none. */
    BT_MAX_HALF_OPEN_PER_SOURCE = 16,
    /* Accepted links, half open or open, that the room above has not vouched for. */
    BT_MAX_UNVOUCHED_PER_SOURCE = 256
};

typedef enum bt_admission {
    BT_ADMITTED,
    BT_ADMISSION_LATER,  /* Too many handshakes are under way. */
    BT_ADMISSION_CROWDED /* Its source has too many links. */
} bt_admission;

/* It may end a handshake that has had its time, to make room. `level` is that of the dialler's
 * stamp, and `tier` gets that of the place that it is given. */
bt_admission bt_admit(bt_port *port, bt_source source, unsigned level, unsigned *tier);

#endif
