/* Beacons, pings and pongs on the wire. */
#include "session/beacon.h"

void bt_write_beacon(baton_datagram *datagram, const bt_beacon *beacon) {
    bt_writer writer = bt_writer_over(datagram->data, sizeof datagram->data);
    bt_write_u8(&writer, beacon->kind);
    bt_write_u64(&writer, beacon->token);
    if (beacon->kind == BT_BEACON) {
        bt_write_listing(&writer, &beacon->listing);
    } else {
        bt_write_u64(&writer, beacon->nonce);
    }
    datagram->length = (uint32_t)writer.length;
}

bool bt_read_beacon(const baton_datagram *datagram, bt_beacon *beacon) {
    bt_reader reader = bt_reader_over(datagram->data, datagram->length);
    unsigned kind = bt_read_u8(&reader);
    if (kind < BT_BEACON || kind > BT_BEACON_PONG) return false;
    *beacon = (bt_beacon){.kind = (bt_beacon_kind)kind, .token = bt_read_u64(&reader)};
    if (kind == BT_BEACON) {
        bt_read_listing(&reader, &beacon->listing);
    } else {
        beacon->nonce = bt_read_u64(&reader);
    }
    return bt_reader_done(&reader);
}
