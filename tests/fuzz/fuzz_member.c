/* Session messages to a joiner, from a host that says what it likes, and signs any line.
 *
 * A step is one message. If its control is odd, a frame passes after it. */
#include "fuzz/target.h"
#include "session/puppet.h"
#include "session/state.h"

#include <string.h>

typedef struct scene {
    party *all;
    bt_identity identity;
    baton_transport *host_transport, *member_transport;
    bt_endpoint *host;
    bt_link_id link;
    baton_session *member;
} scene;

static const network CONDITIONS = {1, 1, 0};

/* Adds the kinds that a host had no cause to send. */
static void write_rare_messages(puppet *listener, bt_writer *sample) {
    const bt_writer *message = &listener->message;
    bt_beat beat = {.welcome = listener->welcome.number, .successor = 5, .last_tick = 9};
    bt_write_beat(puppet_compose(listener, BT_MESSAGE_BEAT), &beat);
    write_step(sample, 1, message->data, message->length);
    bt_write_varint(puppet_compose(listener, BT_MESSAGE_PROGRESS), 3);
    write_step(sample, 1, message->data, message->length);
    bt_write_varint(puppet_compose(listener, BT_MESSAGE_ADDRESSES), 0);
    write_step(sample, 1, message->data, message->length);
    bt_write_proof(puppet_compose(listener, BT_MESSAGE_DESCENT), &listener->proof, BT_MAX_DEEDS);
    write_step(sample, 1, message->data, message->length);
    bt_challenge challenge =
        bt_password_challenge(&(bt_password){0}, &listener->identity, &listener->identity.key);
    bt_write_bytes(puppet_compose(listener, BT_MESSAGE_CHALLENGE), &challenge, sizeof challenge);
    write_step(sample, 1, message->data, message->length);
    bt_write_u8(puppet_compose(listener, BT_MESSAGE_PENDING), 1);
    write_step(sample, 1, message->data, message->length);
    bt_write_varint(puppet_compose(listener, BT_MESSAGE_DISMISS), listener->welcome.number);
    write_step(sample, 1, message->data, message->length);
}

/* Each sample is all that a real host has told a member so far. */
void fuzz_prepare(bt_writer *sample) {
    party *all = fair_of(1, CONDITIONS);
    all->market.still = true;
    puppet *listener = puppet_join(all, BATON_MEMBER_PLAYER);
    bt_parcel request = {.welcome = listener->welcome.number, .sequence = 1, .name = "wave"};
    bt_write_parcel(puppet_compose(listener, BT_MESSAGE_REQUEST), BT_MESSAGE_REQUEST, &request);
    puppet_send(listener, listener->host);
    puppet_compose(listener, BT_MESSAGE_WHO);
    puppet_send(listener, listener->host);
    assert_ok(baton_message(listener->host->session, listener->welcome.player, "psst", "!", 1));
    assert_ok(baton_message_on(listener->host->session, 2, 0, "aside", "!", 1));
    char long_text[9000] = {0};
    memset(long_text, 'x', sizeof long_text - 1);
    assert_ok(
        baton_set_string(world_of(listener->host), BATON_SHARED, wares_of(all)->plot, long_text));
    puppet_run(listener, 200);
    for (int rare = 0; rare < 2; rare++) {
        bt_reader heard = bt_reader_over(listener->heard.data, listener->heard.length);
        while (heard.left) {
            bt_span message = bt_read_blob(&heard, SIZE_MAX);
            write_step(sample, 1, message.data, message.length);
        }
        if (rare) write_rare_messages(listener, sample);
        keep_sample(sample);
    }
    puppet_destroy(listener);
    fair_close(all);
}

static void run_frame(scene *self) {
    uint64_t now_us = baton_transport_now_us(self->host_transport);
    bt_endpoint_receive(self->host, now_us);
    for (bt_link_event event; bt_endpoint_poll(self->host, &event);) {
        if (event.kind == BT_LINK_OPENED) self->link = event.link;
    }
    bt_endpoint_flush(self->host, now_us);
    baton_sim_advance(self->all->sim, PARTY_FRAME_US / 2);
    assert_ok(baton_receive(self->member));
    for (baton_event event; baton_poll(self->member, &event);) {
        if (event.kind == BATON_EVENT_JOINED) baton_request(self->member, "wave", NULL, 0, NULL);
    }
    assert_ok(baton_send(self->member));
    baton_sim_advance(self->all->sim, PARTY_FRAME_US / 2);
}

/* The two ends have the keys of the host and the puppet in the samples. */
static void open_scene(scene *self) {
    static const uint8_t puppet_secret[BATON_KEY_BYTES] = {9};
    *self = (scene){.all = fair_empty(CONDITIONS)};
    baton_sim *sim = self->all->sim;
    const peer *first = party_add(self->all);
    const peer *second = party_add(self->all);
    assert_ok(bt_identity_from_seed(&self->identity, first->secret));
    assert_ok(baton_sim_open(sim, first->machine, PARTY_PORT, &self->host_transport));
    assert_ok(baton_sim_open(sim, second->machine, PARTY_PORT, &self->member_transport));
    bt_endpoint_config host_config = {.transport = self->host_transport,
                                      .identity = &self->identity,
                                      .max_links = 8,
                                      .timeout_us = 10000000,
                                      .max_incoming_bytes = 1 << 24,
                                      .max_queued_bytes = 1 << 24};
    assert_ok(bt_endpoint_create(&host_config, &self->host));

    char address[BATON_ADDRESS_TEXT_BYTES];
    baton_session_config config = second->config;
    config.transport = self->member_transport;
    config.secret = puppet_secret;
    config.password = "sesame";
    baton_sim_address_text(sim, first->machine, PARTY_PORT, address, sizeof address);
    assert_ok(baton_join(&config, address, &self->member));
    for (size_t i = 0; i < 100 && !self->link; i++) run_frame(self);
    assert_int_not_equal(self->link, 0);
}

static void close_scene(scene *self) {
    baton_session_destroy(self->member);
    bt_endpoint_destroy(self->host);
    baton_transport_close(self->member_transport);
    baton_transport_close(self->host_transport);
    fair_close(self->all);
}

/* Gives the member its own ticket in a line, and signs that. A fuzzer could do neither. */
static void write_signed(const scene *self, bt_span message, bt_writer *sent) {
    bt_reader reader = bt_reader_over(message.data, message.length);
    unsigned kind = bt_read_u8(&reader);
    if (kind == BT_MESSAGE_WELCOME) bt_read_welcome(&reader);
    size_t line_start = message.length - reader.left;
    bt_line line;
    bt_read_line(&reader, &line);
    if (reader.failed || (kind != BT_MESSAGE_WELCOME && kind != BT_MESSAGE_PROOF)) {
        bt_write_bytes(sent, message.data, message.length);
        return;
    }
    size_t rank = bt_line_rank_of_key(&line, &self->member->self.identity.key);
    if (rank != BT_UNRANKED) line.voters[rank].ticket = self->member->self.ticket;
    bt_line_sign(&line, &self->identity);
    bt_write_bytes(sent, message.data, line_start);
    bt_write_line(sent, &line);
    bt_write_bytes(sent, reader.at, reader.left);
}

bool fuzz_input(bt_span input) {
    scene self;
    open_scene(&self);
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_writer sent = bt_writer_growing(&allocator);
    bt_reader reader = bt_reader_over(input.data, input.length);
    for (step next = {0}; read_step(&reader, &next);) {
        if (next.data.length == 0) continue;
        bt_writer_reset(&sent);
        write_signed(&self, next.data, &sent);
        /* It fails once the member has hung up. */
        bt_link_send_reliable(self.host, self.link, BT_CHANNEL_VIEW, sent.data, sent.length);
        if (next.control & 1) run_frame(&self);
    }
    for (size_t i = 0; i < 8; i++) run_frame(&self);
    bool accepted =
        self.member->counters.bad_messages == 0 && self.member->counters.entities_received > 0;
    bt_writer_free(&sent);
    close_scene(&self);
    return accepted;
}
