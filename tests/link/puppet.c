/* The puppet's packets. */
#include "link/puppet.h"

#include <string.h>

puppet puppet_of(node *target) {
    puppet self = {.target = target};
    baton_machine machine = 0;
    assert_ok(baton_sim_add_machine(target->rig->sim, &machine));
    assert_ok(baton_sim_open(target->rig->sim, machine, 0, &self.transport));
    puppet_restart(&self, 1);
    return self;
}

void puppet_restart(puppet *self, uint32_t id) {
    uint8_t prologue[8] = {'B', 'T', 'N', 1};
    bt_writer writer = bt_writer_over(prologue + 4, 4);
    bt_write_uint(&writer, id, 4);
    bt_key_pair pairs[2];
    baton_transport_random(self->transport, pairs, sizeof pairs);
    bt_key_pair_derive(&pairs[0]);
    bt_key_pair_derive(&pairs[1]);
    bt_noise_start(&self->noise, true, (bt_span){prologue, sizeof prologue}, &pairs[0], &pairs[1]);

    uint8_t first[BT_NOISE_KEY_BYTES];
    writer = bt_writer_over(first, sizeof first);
    assert_true(bt_noise_write(&self->noise, (bt_span){first, 0}, &writer));
    self->id = id;
    self->number = 0;
    memset(self->cookie, 0, sizeof self->cookie);
}

void puppet_send(const puppet *self, const uint8_t *data, size_t length) {
    baton_datagram datagram = {.peer = address_of(self->target), .length = (uint32_t)length};
    memcpy(datagram.data, data, length);
    baton_transport_send(self->transport, &datagram, 1);
}

baton_datagram puppet_await(const puppet *self) {
    rig *net = self->target->rig;
    run_for_ms(net, 2 * (net->config.delay_ms + net->config.frame_ms));
    baton_datagram first = {0};
    baton_transport_receive(self->transport, &first, 1);
    for (baton_datagram later; baton_transport_receive(self->transport, &later, 1);) {
    }
    return first;
}

void puppet_send_hello(const puppet *self, unsigned version) {
    uint8_t hello[201] = {1, 'B', 'T', 'N', (uint8_t)version};
    bt_writer writer = bt_writer_over(hello + 5, sizeof hello - 5);
    bt_write_uint(&writer, self->id, 4);
    bt_write_bytes(&writer, self->noise.own_ephemeral.public_key, BT_NOISE_KEY_BYTES);
    bt_write_bytes(&writer, self->cookie, sizeof self->cookie);
    puppet_send(self, hello, sizeof hello);
}

void puppet_fetch_cookie(puppet *self) {
    puppet_send_hello(self, 1);
    baton_datagram answer = puppet_await(self);
    assert_int_equal(answer.length, 29);
    assert_int_equal(answer.data[0], 3);
    memcpy(self->cookie, answer.data + 13, sizeof self->cookie);
}

static void take_welcome(puppet *self) {
    puppet_send_hello(self, 1);
    baton_datagram welcome = puppet_await(self);
    assert_int_equal(welcome.length, 201);
    assert_int_equal(welcome.data[0], 4);
    uint8_t introduction[100];
    assert_true(bt_noise_read(&self->noise, (bt_span){welcome.data + 5, 196}, introduction, 100));
    assert_memory_equal(introduction, self->target->identity.key.bytes, BT_KEY_BYTES);
    bt_reader reader = bt_reader_over(introduction + 96, 4);
    self->peer_id = (uint32_t)bt_read_uint(&reader, 4);
}

void puppet_shake_hands(puppet *self, bool honest) {
    puppet_fetch_cookie(self);
    take_welcome(self);

    bt_identity identity;
    assert_ok(bt_identity_from_seed(&identity, (uint8_t[BT_KEY_BYTES]){99}));
    bt_signature signature =
        bt_sign(&identity, "baton link key", self->noise.own_static.public_key, BT_NOISE_KEY_BYTES);
    const bt_key *claimed = honest ? &identity.key : &self->target->identity.key;
    uint8_t introduction[100];
    bt_writer writer = bt_writer_over(introduction, sizeof introduction);
    bt_write_bytes(&writer, claimed->bytes, BT_KEY_BYTES);
    bt_write_bytes(&writer, signature.bytes, BT_SIGNATURE_BYTES);
    bt_write_uint(&writer, self->id, 4);

    uint8_t finish[169];
    writer = bt_writer_over(finish, sizeof finish);
    bt_write_u8(&writer, 5);
    bt_write_uint(&writer, self->peer_id, 4);
    assert_true(bt_noise_write(&self->noise, (bt_span){introduction, 100}, &writer));
    bt_noise_split(&self->noise, &self->sending, &self->receiving);
    puppet_send(self, finish, writer.length);
    puppet_await(self);
}

void puppet_send_frames(puppet *self, bt_span ack, bt_span frames) {
    uint8_t packet[BATON_MAX_DATAGRAM_BYTES];
    bt_writer writer = bt_writer_over(packet, sizeof packet);
    bt_write_u8(&writer, ack.length ? 0x81 : 0x80);
    bt_write_uint(&writer, self->peer_id, 4);
    bt_write_uint(&writer, self->number, 2);
    bt_write_bytes(&writer, ack.data, ack.length);
    bt_span header = {packet, writer.length};
    uint8_t *sealed = bt_write_space(&writer, frames.length + BT_TAG_BYTES);
    assert_non_null(sealed);
    bt_encrypt(&self->sending, self->number++, header, frames, sealed);
    puppet_send(self, packet, writer.length);
}
