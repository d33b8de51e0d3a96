/* Play's messages, between the host of a match and a member who predicts.
 *
 * A step is one message. Its control is made of the flags below. */
#include "fuzz/target.h"
#include "play/games.h"
#include "play/state.h"
#include "session/courier.h"
#include "session/members.h"
#include "session/state.h"

#include <string.h>

enum {
    TO_MEMBER = 1,
    THEN_WAIT = 2
};

static bt_writer *overheard;
static bt_play_hooks real_hooks;

/* The arena trusts its host, so it is shown nothing that a liar may have caused. */
static bool ignore_all(peer *self, const baton_event *event) {
    (void)self, (void)event;
    return true;
}

static bool spoil(peer *self, const baton_event *event) {
    if (event->kind == BATON_EVENT_STEP && event->type == self->party->arena->fighter)
        assert_ok(baton_set_int(world_of(self), event->entity, self->party->arena->fighter_x, 9));
    return true;
}

static party *gather(void) {
    party *all = arena_party((network){1, 1, 0});
    all->arena->runners = all->arena->fighters = all->arena->may_differ = true;
    host(party_add(all));
    join(party_add(all), all->peers);
    run_until(all, is_playing(&all->peers[1]), 1000);
    all->peers[0].hook = all->peers[1].hook = ignore_all;
    assert_ok(baton_start_match(all->peers->session));
    return all;
}

static bool overhear(bt_play *play, bt_member *member, bt_message_kind kind, bt_reader *reader) {
    uint8_t bytes[2048] = {(uint8_t)kind};
    assert_true(reader->left < sizeof bytes);
    memcpy(bytes + 1, reader->at, reader->left);
    if (kind != (bt_message_kind)BT_PLAY_INPUT || !overheard->length)
        write_step(overheard, member ? THEN_WAIT : TO_MEMBER, bytes, reader->left + 1);
    bool rare =
        kind != (bt_message_kind)BT_PLAY_INPUT && kind < (bt_message_kind)BT_PLAY_MEMBER_TURNS;
    if (rare || overheard->length > 200) keep_sample(overheard);
    return real_hooks.on_message(play, member, kind, reader);
}

void fuzz_prepare(bt_writer *sample) {
    party *all = gather();
    overheard = sample;
    real_hooks = all->peers->session->play->hooks;
    for (size_t i = 0; i < 2; i++) all->peers[i].session->play->hooks.on_message = overhear;
    all->peers[1].hook = spoil;
    run_until(all, all->peers[1].events[BATON_EVENT_DESYNC], 2000);
    bt_writer_reset(sample);
    party_destroy(all);
}

bool fuzz_input(bt_span input) {
    party *all = gather();
    run_for_ms(all, 100);
    bt_reader reader = bt_reader_over(input.data, input.length);
    for (step next = {0}; read_step(&reader, &next);) {
        if (!next.data.length || !bt_is_for_play(next.data.data[0])) continue;
        baton_session *from = all->peers[next.control & TO_MEMBER ? 0 : 1].session;
        if (from->host && !from->host->members.count) continue;
        bt_write_bytes(bt_compose(from, next.data.data[0]), next.data.data + 1,
                       next.data.length - 1);
        bt_post(from, from->host ? bt_member_at(from->host, 0)->link : from->follower.link,
                BT_CHANNEL_CONTROL);
        if (next.control & THEN_WAIT) run_for_ms(all, 17);
    }
    run_for_ms(all, 200);
    assert_true(is_live(all->peers));
    bool accepted =
        !counters_of(all->peers).bad_messages && !counters_of(&all->peers[1]).bad_messages;
    party_destroy(all);
    return accepted;
}
