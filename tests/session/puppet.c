#include "puppet.h"

#include "base/log.h"
#include "world/hosting.h"

#include <stdlib.h>
#include <string.h>

enum {
    PROCESS = 77,
    TICKET = 78,
    FRAME_MS = 16,
    MAX_BYTES = 1 << 24
};

static bt_link_id *link_to(puppet *self, const peer *to) {
    return &self->links[to - self->party->peers];
}

bt_writer *puppet_compose(puppet *self, bt_message_kind kind) {
    bt_writer_reset(&self->message);
    bt_write_u8(&self->message, kind);
    return &self->message;
}

void puppet_compose_join(puppet *self, baton_member_kind kind) {
    bt_join join = {.last_welcome = self->welcome.number, .kind = kind, .name = "Puppet"};
    bt_write_join(puppet_compose(self, BT_MESSAGE_JOIN), &join);
    bt_world_write_schema(world_of(self->host), &self->message);
}

void puppet_send(puppet *self, const peer *to) {
    if (!*link_to(self, to)) return;
    assert_ok(bt_link_send_reliable(self->endpoint, *link_to(self, to), BT_CHANNEL_CONTROL,
                                    self->message.data, self->message.length));
}

static void on_message(puppet *self, bt_span message) {
    bt_write_blob(&self->heard, message.data, message.length);
    bt_reader reader = bt_reader_over(message.data, message.length);
    bt_message_kind kind = (bt_message_kind)bt_read_u8(&reader);
    if (kind == BT_MESSAGE_WELCOME) {
        self->welcome = bt_read_welcome(&reader);
        bt_read_proof(&reader, &self->allocator, &self->proof);
    } else if (kind == BT_MESSAGE_PROOF) {
        bt_read_line(&reader, &self->proof.line);
    }
    assert_false(reader.failed);
}

static void on_event(puppet *self, const bt_link_event *event) {
    size_t place = 0;
    while (place < PARTY_MAX && self->links[place] != event->link) place++;
    if (event->kind == BT_LINK_MESSAGE) on_message(self, event->data);
    if (event->kind == BT_LINK_OPENED && place == PARTY_MAX) self->caller = event->link;
    if (event->kind == BT_LINK_CLOSED && place < PARTY_MAX) self->links[place] = 0;
}

static void acknowledge(puppet *self) {
    bt_link_info info;
    if (!self->welcome.number ||
        !bt_link_describe(self->endpoint, *link_to(self, self->host), &info))
        return;
    self->ack.welcome = self->welcome.number;
    self->ack.term = self->proof.line.term;
    self->ack.side = self->proof.line.side;
    self->ack.revision = self->proof.line.revision;
    bt_write_ack(puppet_compose(self, BT_MESSAGE_ACK), &self->ack);
    assert_ok(bt_link_send_unreliable(self->endpoint, *link_to(self, self->host),
                                      self->message.data, self->message.length));
}

void puppet_run(puppet *self, uint64_t ms) {
    for (uint64_t run_ms = 0; run_ms < ms; run_ms += FRAME_MS) {
        uint64_t now_us = baton_transport_now_us(self->transport);
        bt_endpoint_receive(self->endpoint, now_us);
        for (bt_link_event event; bt_endpoint_poll(self->endpoint, &event);) on_event(self, &event);
        acknowledge(self);
        bt_endpoint_flush(self->endpoint, now_us);
        run_for_ms(self->party, FRAME_MS);
    }
}

static void dial(puppet *self, const peer *to) {
    baton_address address;
    bt_link_info info;
    baton_transport_address(to->transport, &address);
    assert_ok(bt_link_dial(self->endpoint, &address, NULL, link_to(self, to)));
    while (!bt_link_describe(self->endpoint, *link_to(self, to), &info)) {
        puppet_run(self, FRAME_MS);
        assert_int_not_equal(*link_to(self, to), 0);
    }
    bt_write_hello(puppet_compose(self, BT_MESSAGE_HELLO), &(bt_hello){.process = PROCESS});
    puppet_send(self, to);
}

static void enter(puppet *self, baton_member_kind kind) {
    self->welcome.number = 0;
    dial(self, self->host);
    puppet_compose_join(self, kind);
    puppet_send(self, self->host);
    for (size_t i = 0; i < 300 && !self->welcome.number; i++) puppet_run(self, FRAME_MS);
    assert_int_not_equal(self->welcome.number, 0);
}

void puppet_call(puppet *self, const peer *to) {
    if (*link_to(self, to)) return;
    if (to == self->host) {
        enter(self, BATON_MEMBER_GUEST);
    } else {
        dial(self, to);
    }
}

static puppet *create(party *all) {
    static const uint8_t seed[BT_KEY_BYTES] = {9};
    puppet *self = malloc(sizeof *self);
    assert_non_null(self);
    *self = (puppet){.party = all,
                     .allocator = bt_allocator_or_default(NULL),
                     .logger = bt_logger_or_silent(NULL),
                     .host = host_of(all),
                     .ack = {.ticket = TICKET, .promised_round = 1, .ready = true}};
    self->message = bt_writer_growing(&self->allocator);
    self->heard = bt_writer_growing(&self->allocator);
    assert_ok(bt_identity_from_seed(&self->identity, seed));
    assert_ok(baton_sim_add_machine(all->sim, &self->machine));
    assert_ok(baton_sim_open(all->sim, self->machine, PARTY_PORT, &self->transport));
    bt_endpoint_config config = {.transport = self->transport,
                                 .allocator = &self->allocator,
                                 .logger = &self->logger,
                                 .identity = &self->identity,
                                 .max_links = 64,
                                 .timeout_us = 10000000,
                                 .max_incoming_bytes = MAX_BYTES,
                                 .max_queued_bytes = MAX_BYTES};
    assert_ok(bt_endpoint_create(&config, &self->endpoint));
    return self;
}

puppet *puppet_approach(party *all) {
    puppet *self = create(all);
    dial(self, self->host);
    return self;
}

puppet *puppet_join(party *all, baton_member_kind kind) {
    puppet *self = create(all);
    enter(self, kind);
    puppet_run(self, 800);
    assert_contains(self->host->story, "in:Puppet");
    clear_diaries(all);
    return self;
}

void puppet_destroy(puppet *self) {
    bt_endpoint_destroy(self->endpoint);
    baton_transport_close(self->transport);
    bt_proof_free(&self->allocator, &self->proof);
    bt_writer_free(&self->message);
    bt_writer_free(&self->heard);
    free(self);
}

bool puppet_has_heard(const puppet *self, const char *text) {
    size_t length = strlen(text);
    for (size_t at = 0; at + length <= self->heard.length; at++) {
        if (memcmp(self->heard.data + at, text, length) == 0) return true;
    }
    return false;
}
