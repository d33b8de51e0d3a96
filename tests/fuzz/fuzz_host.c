/* Session messages from a guest, to the host and to its heir. Both must play on as they were.
 *
 * A step is one message. Its control is made of the flags below. */
#include "base/address.h"
#include "fuzz/target.h"
#include "replicate/owner_writes.h"
#include "session/puppet.h"

enum {
    TO_HEIR = 1,
    THEN_WAIT = 2,
    ON_NEW_LINK = 4 /* On which no hello has been said. */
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
    case BT_MESSAGE_HELLO: bt_write_hello(message, &(bt_hello){line->session_id, 5}); break;
    case BT_MESSAGE_JOIN: puppet_compose_join(guest, BATON_MEMBER_GUEST); break;
    case BT_MESSAGE_ACK: bt_write_ack(message, &guest->ack); break;
    case BT_MESSAGE_REQUEST: bt_write_parcel(message, kind, &request); break;
    case BT_MESSAGE_OWNER_WRITES_PART:
    case BT_MESSAGE_OWNER_WRITES: write_owner_writes(guest, message); break;
    case BT_MESSAGE_ASK: bt_write_ask(message, &ask); break;
    case BT_MESSAGE_VOTE: bt_write_vote(message, &(bt_vote){.binding = true, .round = 2}); break;
    case BT_MESSAGE_MEET: bt_write_meeting(message, &meeting); break;
    case BT_MESSAGE_ADDRESSES:
        bt_write_varint(message, 1);
        bt_write_address(message, &line->voters[1].address);
        break;
    case BT_MESSAGE_DEMAND: bt_write_bytes(message, bt_line_host(line), BT_KEY_BYTES); break;
    default: break;
    }
    if (kind == BT_MESSAGE_PROOF || kind == BT_MESSAGE_MEET)
        bt_write_proof(message, &guest->proof, BT_MAX_DEEDS);
}

static void write_message(bt_writer *sample, unsigned control, puppet *guest,
                          bt_message_kind kind) {
    compose(guest, kind);
    write_step(sample, control, guest->message.data, guest->message.length);
}

void fuzz_prepare(bt_writer *sample) {
    static const bt_message_kind kinds[] = {
        BT_MESSAGE_ACK,  BT_MESSAGE_REQUEST, BT_MESSAGE_OWNER_WRITES, BT_MESSAGE_OWNER_WRITES_PART,
        BT_MESSAGE_WHO,  BT_MESSAGE_PROOF,   BT_MESSAGE_ASK,          BT_MESSAGE_VOTE,
        BT_MESSAGE_MEET, BT_MESSAGE_JOIN,    BT_MESSAGE_ADDRESSES,    BT_MESSAGE_DEMAND};
    puppet *guest = join_as_guest();
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        write_message(sample, 0, guest, kinds[i]);
        write_message(sample, TO_HEIR, guest, kinds[i]);
        keep_sample(sample);
    }
    write_message(sample, ON_NEW_LINK, guest, BT_MESSAGE_HELLO);
    write_message(sample, THEN_WAIT, guest, BT_MESSAGE_JOIN);
    keep_sample(sample);
    finish(guest);
}

static void dial_again(puppet *guest, const peer *to) {
    bt_link_id *link = &guest->links[to - guest->party->peers];
    baton_address address;
    baton_transport_address(to->transport, &address);
    bt_link_close(guest->endpoint, *link, BT_CLOSE_UNWANTED, "");
    *link = 0;
    /* It fails while too many links are still closing. */
    bt_link_dial(guest->endpoint, &address, NULL, link);
    puppet_run(guest, 300);
    bt_link_info info;
    if (!bt_link_describe(guest->endpoint, *link, &info)) *link = 0;
}

bool fuzz_input(bt_span input) {
    puppet *guest = join_as_guest();
    const peer *first = &guest->party->peers[0];
    const peer *heir = &guest->party->peers[1];
    puppet_call(guest, heir);
    bt_reader reader = bt_reader_over(input.data, input.length);
    for (step next = {0}; read_step(&reader, &next);) {
        if (next.data.length == 0) continue;
        const peer *to = next.control & TO_HEIR ? heir : first;
        if (next.control & ON_NEW_LINK) dial_again(guest, to);
        bt_writer_reset(&guest->message);
        bt_write_bytes(&guest->message, next.data.data, next.data.length);
        puppet_send(guest, to);
        if (next.control & THEN_WAIT) puppet_run(guest, 50);
    }
    puppet_run(guest, 200);
    assert_ptr_equal(host_of(guest->party), first);
    assert_true(is_playing(first) && is_playing(heir));
    bool accepted = counters_of(first).bad_messages + counters_of(heir).bad_messages == 0;
    finish(guest);
    return accepted;
}
