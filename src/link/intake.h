/* What a link does with a data packet. */
#ifndef BT_LINK_INTAKE_H
#define BT_LINK_INTAKE_H

#include "link/link.h"

/* `header` was read from the datagram, and `sealed` is all that follows it. */
bt_verdict bt_link_take_packet(bt_port *port, bt_link *link, const baton_datagram *datagram,
                               bt_header header, bt_span sealed);

#endif
