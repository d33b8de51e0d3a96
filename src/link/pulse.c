/* A pulse's secret is its key, the peer's connection id and, for the relay, the header that goes
 * before it. The beat is the nonce. */
#include "link/pulse.h"

#include "base/address.h"
#include "link/handshake.h"
#include "link/punch.h"

#include <sodium.h>
#include <string.h>

enum {
    BEAT_AT = 1 + BT_CONNECTION_ID_BYTES,
    TAG_AT = BT_PULSE_BYTES - BT_TAG_BYTES,
    HEADER_AT = BT_CIPHER_KEY_BYTES + BT_CONNECTION_ID_BYTES /* In the secret. */
};

_Static_assert(HEADER_AT + BT_FORWARDED_HEADER_BYTES <= BATON_PULSE_SECRET_BYTES,
               "the secret fits");

/* Runs on the transport's thread, so it touches nothing but its arguments. */
static uint32_t write_pulse(const uint8_t *secret, uint64_t beat, uint8_t *data) {
    bt_writer writer = bt_writer_over(data, TAG_AT);
    bt_write_u8(&writer, BT_PULSE);
    bt_write_bytes(&writer, secret + BT_CIPHER_KEY_BYTES, BT_CONNECTION_ID_BYTES);
    bt_write_u64(&writer, beat);
    bt_cipher cipher;
    memcpy(cipher.key, secret, sizeof cipher.key);
    bt_encrypt(&cipher, beat, (bt_span){data, TAG_AT}, (bt_span){data, 0}, data + TAG_AT);
    sodium_memzero(&cipher, sizeof cipher);
    return BT_PULSE_BYTES;
}

static uint32_t write_relayed_pulse(const uint8_t *secret, uint64_t beat, uint8_t *data) {
    memcpy(data, secret + HEADER_AT, BT_FORWARDED_HEADER_BYTES);
    return BT_FORWARDED_HEADER_BYTES + write_pulse(secret, beat, data + BT_FORWARDED_HEADER_BYTES);
}

/* The high half of a link's id counts up from 1, so no link has this. */
static uint64_t relayed_id(const bt_link *link) {
    return ~link->id;
}

bool bt_pulse_reserve(const bt_port *port, bt_link_id link) {
    baton_pulse unsent = {.size = sizeof unsent};
    return baton_transport_set_pulse(port->config.transport, link, &unsent) == BATON_OK;
}

bool bt_pulse_reserve_relayed(const bt_port *port, const bt_link *link) {
    return bt_pulse_reserve(port, relayed_id(link));
}

static void set_pulse(const bt_port *port, const bt_link *link, uint64_t id, baton_pulse *pulse) {
    pulse->size = sizeof *pulse;
    bt_writer writer = bt_writer_over(pulse->secret, HEADER_AT);
    bt_write_bytes(&writer, link->pulse_sending.key, BT_CIPHER_KEY_BYTES);
    bt_write_uint(&writer, link->peer_connection_id, BT_CONNECTION_ID_BYTES);
    (void)baton_transport_set_pulse(port->config.transport, id, pulse);
    sodium_memzero(pulse, sizeof *pulse);
}

void bt_pulse_update(const bt_port *port, const bt_link *link) {
    const bt_route *route = &link->path.route;
    baton_pulse pulse = {0};
    if (!bt_is_relayed(&route->peer)) {
        pulse = (baton_pulse){.write = write_pulse, .peer = route->peer, .local = route->local};
    }
    set_pulse(port, link, link->id, &pulse);
    if (!link->path.punch) return;
    pulse = (baton_pulse){.write = write_relayed_pulse, .peer = port->detour.config.relay};
    bt_detour_write_header(&port->detour, &link->path.punch->relayed.peer,
                           pulse.secret + HEADER_AT);
    set_pulse(port, link, relayed_id(link), &pulse);
}

void bt_pulse_remove(const bt_port *port, const bt_link *link) {
    baton_transport *transport = port->config.transport;
    (void)baton_transport_set_pulse(transport, link->id, NULL);
    if (link->path.punch) (void)baton_transport_set_pulse(transport, relayed_id(link), NULL);
}

bt_verdict bt_pulse_take(const bt_port *port, bt_link *link, const baton_datagram *datagram) {
    if (link->state != BT_STATE_OPEN) return BT_UNKNOWN;
    bt_reader reader = bt_reader_over(datagram->data + BEAT_AT, datagram->length - BEAT_AT);
    uint64_t beat = bt_read_u64(&reader);
    if (beat <= link->peer_beat) return BT_REPLAYED;
    uint8_t nothing[1];
    bt_span clear = {datagram->data, TAG_AT};
    if (!bt_decrypt(&link->pulse_receiving, beat, clear, bt_read_rest(&reader), nothing)) {
        return BT_FORGED;
    }
    link->peer_beat = beat;
    link->pulsed_us = port->now_us;
    bt_link_hear(port, link);
    return BT_TAKEN;
}
