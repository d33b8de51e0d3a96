/* What `baton relay` says of itself. */
#ifndef BT_CLI_RELAY_REPORT_H
#define BT_CLI_RELAY_REPORT_H

#include <baton/relay.h>

/* The socket buffers that were asked for and granted. */
void bt_relay_report_buffers(const baton_transport *udp, uint32_t asked_bytes);
/* One line of counts, and one for each game key; or nothing, if no count has changed since they had
 * the `digest`, which starts at 0. */
void bt_relay_report_counts(const baton_relay *relay, uint64_t *digest);

#endif
