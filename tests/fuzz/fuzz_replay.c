/* A replay. If the first byte is odd, the rest is a file. Otherwise it is the items of one chunk,
 * which is given the checksum that a fuzzer could not find. */
#include "fuzz/target.h"
#include "play/games.h"
#include "play/reel.h"
#include "play/state.h"
#include "session/state.h"

enum {
    TICKS = 40
};

static uint8_t label[4096];
static size_t label_length;

void fuzz_prepare(bt_writer *sample) {
    party *all = arena_party((network){1, 1, 0});
    all->arena->runners = all->arena->fighters = true;
    party_fill(all, 1);
    baton_session *session = all->peers->session;
    assert_ok(baton_start_recording(session, NULL));
    begin_match(all);
    assert_ok(baton_spawn(world_of(all->peers), all->arena->spark, 0, NULL));
    const bt_recorder *recorder = session->play->recorder;
    run_until(all, recorder->ticks == TICKS, 1000);
    bt_writer kept = bt_writer_over(label, sizeof label);
    bt_write_bytes(&kept, recorder->file.data, label_length = recorder->file.length);
    assert_false(kept.failed);
    bt_write_u8(sample, 0);
    bt_write_bytes(sample, recorder->items.data, recorder->items.length);
    keep_sample(sample);
    const void *data;
    size_t length;
    assert_ok(baton_stop_recording(session, &data, &length));
    bt_write_u8(sample, 1);
    bt_write_bytes(sample, data, length);
    keep_sample(sample);
    party_destroy(all);
}

static uint64_t play_to(baton_session *session, uint64_t tick) {
    baton_replay_status status = {.size = sizeof status};
    assert_ok(baton_seek_replay(session, tick));
    assert_ok(baton_receive(session));
    for (baton_event event; baton_poll(session, &event);) {
    }
    assert_ok(baton_send(session));
    assert_ok(baton_get_replay_status(session, &status));
    return status.tick;
}

bool fuzz_input(bt_span input) {
    if (!input.length) return false;
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_writer file = bt_writer_growing(&allocator);
    bt_writer workspace = bt_writer_growing(&allocator);
    bt_span rest = {input.data + 1, input.length - 1};
    if (input.data[0] & 1) {
        bt_write_bytes(&file, rest.data, rest.length);
    } else {
        bt_write_bytes(&file, label, label_length);
        assert_ok(bt_reel_write_chunk(&file, &workspace, rest, TICKS, true));
    }
    party *all = arena_party((network){1, 1, 0});
    baton_session_config config = all->rules;
    assert_ok(baton_sim_open(all->sim, party_add(all)->machine, 0, &config.transport));
    baton_session *session;
    bool accepted =
        baton_play_replay(&config, file.data, file.length, NULL, &session) == BATON_OK &&
        play_to(session, TICKS) == TICKS && play_to(session, 2) == 2;
    baton_session_destroy(session);
    baton_transport_close(config.transport);
    party_destroy(all);
    bt_writer_free(&file);
    bt_writer_free(&workspace);
    return accepted;
}
