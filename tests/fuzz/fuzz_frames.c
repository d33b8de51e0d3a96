/* Replication frames, to a view or to a mirror. One that is refused must change nothing.
 *
 * The first byte's lowest bit picks the mirror. A step is a frame: reliable if its control is odd.
 */
#include "fuzz/target.h"
#include "replicate/stream.h"

static baton_player viewer;

static void record_frame(stream *link, game *played, bt_writer *sample) {
    play_at_random(played);
    write_next(link, played);
    if (link->delivery == BT_DELIVER_NOTHING) return;
    write_step(sample, link->delivery == BT_DELIVER_RELIABLY, link->frame.data, link->frame.length);
    stream_deliver(link);
    if (one_in(&played->random, 2)) stream_acknowledge(link);
}

void fuzz_prepare(bt_writer *sample) {
    for (unsigned seed = 0; seed < 12; seed++) {
        bool mirror = seed % 2;
        game played = game_start(seed);
        viewer = played.players[0];
        for (unsigned i = 0; i < 3 * seed; i++) play_at_random(&played);
        stream link = {
            .config = {.world = played.world, .mirror = mirror, .viewer = mirror ? 0 : viewer},
            .budget_bytes = seed % 4 == 2 ? 20 : 0};
        stream_open(&link);
        bt_write_u8(sample, mirror);
        for (unsigned i = 0; i <= seed; i++) record_frame(&link, &played, sample);
        keep_sample(sample);
        stream_close(&link);
        game_end(&played);
    }
}

bool fuzz_input(bt_span input) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_reader reader = bt_reader_over(input.data, input.length);
    bt_receiver_config config = {.allocator = &allocator, .mirror = bt_read_u8(&reader) & 1};
    config.viewer = config.mirror ? 0 : viewer;
    config.world = viewer_world(config.viewer, false, NULL);
    bt_receiver *receiver;
    assert_ok(bt_receiver_create(&config, &receiver));

    bool accepted = true;
    for (step next = {0}; read_step(&reader, &next);) {
        uint64_t revision = baton_world_revision(config.world);
        bt_frame_report report;
        baton_result result = bt_receiver_read(receiver, next.data, next.control & 1, &report);
        if (result == BATON_OK) continue;
        assert_int_equal(result, BATON_ERROR_DATA);
        assert_int_equal(baton_world_revision(config.world), revision);
        accepted = false;
    }
    /* This reads every value that was let in. */
    bt_receiver_checksum(receiver);
    bt_receiver_destroy(receiver);
    baton_world_destroy(config.world);
    return accepted;
}
