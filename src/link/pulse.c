/* A pulse's secret is its key and then the peer's connection id. The beat is the nonce. */
#include "link/pulse.h"

#include "link/handshake.h"

#include <sodium.h>
#include <string.h>

enum {
    BEAT_AT = 1 + BT_CONNECTION_ID_BYTES,
    TAG_AT = BT_PULSE_BYTES - BT_TAG_BYTES
};

_Static_assert(BT_CIPHER_KEY_BYTES + BT_CONNECTION_ID_BYTES <= BATON_PULSE_SECRET_BYTES,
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

bool bt_pulse_reserve(const bt_port *port, bt_link_id link) {
    baton_pulse unsent = {.size = sizeof unsent};
    return baton_transport_set_pulse(port->config.transport, link, &unsent) == BATON_OK;
}

void bt_pulse_update(const bt_port *port, const bt_link *link) {
    baton_pulse pulse = {.size = sizeof pulse,
                         .write = write_pulse,
                         .peer = link->path.route.peer,
                         .local = link->path.route.local};
    bt_writer writer = bt_writer_over(pulse.secret, sizeof pulse.secret);
    bt_write_bytes(&writer, link->pulse_sending.key, BT_CIPHER_KEY_BYTES);
    bt_write_uint(&writer, link->peer_connection_id, BT_CONNECTION_ID_BYTES);
    (void)baton_transport_set_pulse(port->config.transport, link->id, &pulse);
    sodium_memzero(&pulse, sizeof pulse);
}

void bt_pulse_remove(const bt_port *port, bt_link_id link) {
    (void)baton_transport_set_pulse(port->config.transport, link, NULL);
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
