/* A datagram is forwarded only with a member's pass and from that member's address, which its
 * control link has proved. A notice is no longer than the datagram that earned it, and never earns
 * another. */
#include "relay/forwarding.h"

#include "base/address.h"
#include "relay/lobby.h"
#include "relay/state.h"

static bool turn_back(baton_relay *relay, baton_datagram *datagram, bt_forwarded header,
                      bt_forwarded_kind notice) {
    relay->tallies[BT_DROPPED_STRANGER]++;
    header.kind = notice;
    bt_write_forwarded(datagram->data, &header);
    datagram->length = BT_FORWARDED_HEADER_BYTES;
    return true;
}

static bool drop(baton_relay *relay, bt_relay_count cause) {
    relay->tallies[cause]++;
    return false;
}

bool bt_forward(void *context, baton_datagram *datagram) {
    baton_relay *relay = context;
    bt_forwarded header = bt_read_forwarded(datagram);
    if (header.kind != BT_FORWARDED) return drop(relay, BT_DROPPED_STRANGER);
    bt_visitor *sender = bt_index_find(&relay->passes, header.pass);
    if (!sender) return turn_back(relay, datagram, header, BT_FORWARDED_UNKNOWN);
    if (!bt_address_equal(&sender->address, &datagram->peer)) {
        bt_visitor_locate(relay, sender);
        if (!bt_address_equal(&sender->address, &datagram->peer)) {
            return turn_back(relay, datagram, header, BT_FORWARDED_MOVED);
        }
    }
    /* Upkeep comes twice a second, so this lets through a burst of twice the cap. */
    sender->sent_bytes += datagram->length;
    if (sender->sent_bytes > sender->cap_bytes_per_s) return drop(relay, BT_DROPPED_OVER_CAP);
    const bt_visitor *receiver = bt_lobby_member_named(sender->lobby, header.alias);
    if (!receiver) return drop(relay, BT_DROPPED_NO_RECEIVER);

    bt_write_forwarded(datagram->data,
                       &(bt_forwarded){BT_FORWARDED, receiver->pass, bt_alias_of(&sender->key)});
    datagram->peer = receiver->address;
    datagram->local = receiver->local_address;
    sender->lobby->forwarded_bytes += datagram->length;
    relay->tallies[BT_TALLY_DATAGRAMS_FORWARDED]++;
    relay->tallies[BT_TALLY_BYTES_FORWARDED] += datagram->length;
    return true;
}
