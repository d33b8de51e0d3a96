/* Session messages from a guest, to the host and to its heir. Both must play on as they were.
 *
 * A step is one message. Its control's lowest bit picks the heir, and the next lets time pass. */
#include "fuzz/target.h"
#include "replicate/owner_writes.h"
#include "session/puppet.h"

enum {
    TO_HEIR = 1,
    THEN_WAIT = 2
};

/* The market trusts its buyers, so it is not shown the guest's requests. */
static bool ignore_requests(peer *self, const baton_event *event) {
    (void)self;
    return event->kind == BATON_EVENT_REQUEST;
}

static puppet *join_as_guest(void) {
    party *all = fair_empty((network){1, 1, 0});
    all->market.still = true;
    all->frame_us = 50000;
    fair_fill(all, 2);
    fair_play(all, ignore_requests);
    return puppet_join(all, BATON_MEMBER_GUEST);
}

static void finish(puppet *guest) {
    party *all = guest->party;
    puppet_destroy(guest);
    fair_close(all);
}

/* What the heir would send about its own avatar. */
static void write_owner_writes(puppet *guest, bt_writer *message) {
    const market *game = &guest->party->market;
    const peer *heir = &guest->party->peers[1];
    baton_entity avatar = avatar_of(game, heir->session, player_of(heir));
    assert_ok(baton_set_int(world_of(heir), avatar, game->avatar_gaze, 5));
    bt_write_varint(message, guest->welcome.number);
    bt_write_varint(message, 1);
    assert_true(bt_owner_writes_encode(world_of(heir), player_of(heir), 0, message));
}

static void compose(puppet *guest, bt_message_kind kind) {
    const bt_line *line = &guest->proof.line;
    bt_writer *message = puppet_compose(guest, kind);
    bt_parcel request = {.welcome = guest->welcome.number, .sequence = 1, .name = "wave"};
    bt_ask ask = {true, 2, guest->ack.ticket, line->side, line->revision};
    bt_meeting meeting = {.stage = BT_MEETING_WON, .other_side = line->side};
    switch (kind) {
    case BT_MESSAGE_JOIN: puppet_compose_join(guest, BATON_MEMBER_GUEST); break;
    case BT_MESSAGE_ACK: bt_write_ack(message, &guest->ack); break;
    case BT_MESSAGE_REQUEST: bt_write_parcel(message, kind, &request); break;
    case BT_MESSAGE_OWNER_WRITES: write_owner_writes(guest, message); break;
    case BT_MESSAGE_ASK: bt_write_ask(message, &ask); break;
    case BT_MESSAGE_VOTE: bt_write_vote(message, &(bt_vote){.binding = true, .round = 2}); break;
    case BT_MESSAGE_MEET: bt_write_meeting(message, &meeting); break;
    default: break;
    }
    if (kind == BT_MESSAGE_PROOF || kind == BT_MESSAGE_MEET)
        bt_write_proof(message, &guest->proof, BT_MAX_DEEDS);
}

void fuzz_prepare(bt_writer *sample) {
    static const bt_message_kind kinds[] = {
        BT_MESSAGE_ACK,  BT_MESSAGE_REQUEST, BT_MESSAGE_OWNER_WRITES,
        BT_MESSAGE_WHO,  BT_MESSAGE_PROOF,   BT_MESSAGE_ASK,
        BT_MESSAGE_VOTE, BT_MESSAGE_MEET,    BT_MESSAGE_JOIN};
    puppet *guest = join_as_guest();
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        compose(guest, kinds[i]);
        write_step(sample, 0, guest->message.data, guest->message.length);
        write_step(sample, TO_HEIR, guest->message.data, guest->message.length);
        keep_sample(sample);
    }
    finish(guest);
}

bool fuzz_input(bt_span input) {
    puppet *guest = join_as_guest();
    const peer *first = &guest->party->peers[0];
    const peer *heir = &guest->party->peers[1];
    puppet_call(guest, heir);
    bt_reader reader = bt_reader_over(input.data, input.length);
    for (step next = {0}; read_step(&reader, &next);) {
        if (next.data.length == 0) continue;
        bt_writer_reset(&guest->message);
        bt_write_bytes(&guest->message, next.data.data, next.data.length);
        puppet_send(guest, next.control & TO_HEIR ? heir : first);
        if (next.control & THEN_WAIT) puppet_run(guest, 50);
    }
    puppet_run(guest, 200);
    assert_ptr_equal(host_of(guest->party), first);
    assert_true(is_playing(first) && is_playing(heir));
    bool accepted = counters_of(first).bad_messages + counters_of(heir).bad_messages == 0;
    finish(guest);
    return accepted;
}
