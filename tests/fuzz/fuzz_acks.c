/* Acknowledgements, to the sender of a view or of a mirror, which must go on writing frames.
 *
 * The first byte's lowest bit picks the mirror. A step is an acknowledgement, and its control's
 * lowest two bits are one less than the number of frames that are written first. */
#include "fuzz/target.h"
#include "replicate/stream.h"

static void start(game *played, stream *link, bool mirror) {
    *played = game_start(1);
    spawn_unit_at(played, played->players[0], 1);
    *link = (stream){.config = {.world = played->world, .mirror = mirror}};
    link->config.viewer = mirror ? 0 : played->players[0];
    stream_open(link);
}

static void play_and_write(game *played, stream *link) {
    play_at_random(played);
    write_next(link, played);
}

void fuzz_prepare(bt_writer *sample) {
    for (unsigned mirror = 0; mirror < 2; mirror++) {
        game played;
        stream link;
        start(&played, &link, mirror);
        bt_write_u8(sample, mirror);
        for (unsigned i = 0; i < 8; i++) {
            play_and_write(&played, &link);
            if (i % 3 != 2 || link.delivery == BT_DELIVER_RELIABLY) stream_deliver(&link);
            stream_acknowledge(&link);
            uint8_t bytes[32];
            bt_writer ack = bt_writer_over(bytes, sizeof bytes);
            bt_receiver_write_ack(link.receiver, &ack);
            write_step(sample, 0, bytes, ack.length);
        }
        keep_sample(sample);
        stream_close(&link);
        game_end(&played);
    }
}

bool fuzz_input(bt_span input) {
    game played;
    stream link;
    bt_reader reader = bt_reader_over(input.data, input.length);
    start(&played, &link, bt_read_u8(&reader) & 1);
    bool accepted = true;
    for (step next = {0}; read_step(&reader, &next);) {
        for (unsigned i = 0; i <= (next.control & 3); i++) play_and_write(&played, &link);
        bt_reader ack = bt_reader_over(next.data.data, next.data.length);
        bt_sender_read_ack(link.sender, &ack);
        assert_true(bt_sender_acknowledged_tick(link.sender) <= played.tick);
        accepted = accepted && bt_reader_done(&ack);
    }
    play_and_write(&played, &link);
    stream_close(&link);
    game_end(&played);
    return accepted;
}
