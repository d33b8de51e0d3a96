/* Data packets from a peer that has the link's keys, to an endpoint with messages in flight.
 *
 * A step is a header and its frames in the clear. If its control is odd it comes from another
 * address, and the other bits are the milliseconds to wait afterwards. */
#include "fuzz/target.h"
#include "link/frame.h"
#include "link/puppet.h"

static void write_packet(bt_writer *sample, bt_header header, bt_frame frame) {
    uint8_t packet[BT_MAX_PACKET_BYTES];
    bt_writer writer = bt_writer_over(packet, sizeof packet);
    bt_write_header(&writer, &header);
    bt_write_frame(&writer, &frame);
    assert_false(writer.failed);
    write_step(sample, 4 << 1 | header.wide_number, packet, writer.length);
}

void fuzz_prepare(bt_writer *sample) {
    static const uint8_t zeros[BT_PIECE_BYTES];
    const bt_span text = {(const uint8_t *)"\4ping", 5};
    const bt_span rest = {zeros, 5};
    const bt_frame pairs[][2] = {
        {{BT_FRAME_MESSAGE, .data = text}, {BT_FRAME_LONG_ACK, .data = rest}},
        {{BT_FRAME_PIECE, 0, sizeof zeros + rest.length, {zeros, sizeof zeros}},
         {BT_FRAME_PIECE, 1, sizeof zeros + rest.length, rest}},
        {{BT_FRAME_SEGMENT, 1, 1, text}, {BT_FRAME_SEGMENT, 1, 0, text}},
        {{BT_FRAME_CHALLENGE, .value = 7}, {BT_FRAME_MESSAGE, .data = text}},
        {{BT_FRAME_RESPONSE, .value = 7}, {BT_FRAME_MESSAGE, .data = text}},
        {{BT_FRAME_MESSAGE, .data = text}, {BT_FRAME_CLOSE, 0, BT_CLOSE_FIRST_OWN, {zeros, 0}}}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        bt_header acknowledging = {.number = 1, .prompt = true, .has_ack = true, .ack_newest = 2};
        acknowledging.wide_number = acknowledging.wide_ack = i % 2;
        write_packet(sample, (bt_header){0}, pairs[i][0]);
        write_packet(sample, acknowledging, pairs[i][1]);
        keep_sample(sample);
    }
}

static void seal_and_send(puppet *peer, bt_span plain, bool moved) {
    bt_reader reader = bt_reader_over(plain.data, plain.length);
    bt_header header = bt_read_header(&reader);
    if (reader.failed) return;
    header.connection_id = peer->peer_id;
    baton_datagram datagram = {.peer = address_of(peer->target)};
    bt_writer writer = bt_writer_over(datagram.data, BT_MAX_PACKET_BYTES);
    bt_write_header(&writer, &header);
    bt_span covered = {datagram.data, writer.length};
    uint8_t *sealed = bt_write_space(&writer, reader.left + BT_TAG_BYTES);
    if (!sealed) return;
    bt_encrypt(&peer->sending, header.number, covered, bt_read_rest(&reader), sealed);
    datagram.length = (uint32_t)writer.length;
    baton_transport_address(peer->transport, &datagram.local);
    if (moved) datagram.local.port++;
    assert_ok(baton_sim_inject(peer->target->rig->sim, &datagram, 1000));
}

bool fuzz_input(bt_span input) {
    rig *net = rig_of((rig_config){.nodes = 1, .delay_ms = 1, .frame_ms = 4});
    node *target = net->a;
    target->unnumbered = true;
    puppet peer = puppet_of(target);
    puppet_shake_hands(&peer, true);
    assert_ok(send_numbered(target, 0, 3000));
    assert_ok(send_numbered(target, 1, 3000));
    run_for_ms(net, 20);

    bt_reader reader = bt_reader_over(input.data, input.length);
    for (step next = {0}; read_step(&reader, &next);) {
        seal_and_send(&peer, next.data, next.control & 1);
        run_for_ms(net, next.control >> 1);
    }
    run_for_ms(net, 20);
    bool accepted =
        target->messages > 0 && dropped_by(target) == 0 && target->close_code != BT_CLOSE_VIOLATION;
    baton_transport_close(peer.transport);
    rig_destroy(net);
    return accepted;
}
