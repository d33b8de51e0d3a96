/* A numbered message is its channel, its number, when it was sent, and then bytes that follow from
 * its number and length. */
#include "link/rig.h"

#include "base/numbers.h"
#include "base/writer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static baton_conditions conditions_of(const rig_config *config) {
    return (baton_conditions){.size = sizeof(baton_conditions),
                              .delay_us = config->delay_ms * 1000,
                              .jitter_us = config->jitter_ms * 1000,
                              .loss = config->loss,
                              .duplication = config->duplication,
                              .reordering = config->reordering,
                              .bandwidth_bytes_per_s = config->bandwidth_bytes_per_s,
                              .queue_bytes = config->queue_bytes};
}

static void start_node(rig *self, size_t index) {
    node *made = &self->nodes[index];
    made->rig = self;
    made->next_frame_ms = (self->config.seed + 1) * 7 * index % self->config.frame_ms;
    assert_ok(baton_sim_add_machine(self->sim, &made->machine));
    assert_ok(baton_sim_open(self->sim, made->machine, RIG_PORT, &made->transport));
    uint8_t seed[BT_KEY_BYTES] = {(uint8_t)index};
    assert_ok(bt_identity_from_seed(&made->identity, seed));
    counting_allocator_start(&made->memory);
    bt_endpoint_config config = {.transport = made->transport,
                                 .allocator = &made->memory.allocator,
                                 .identity = &made->identity,
                                 .max_links = self->config.max_links,
                                 .timeout_us = (uint64_t)self->config.timeout_ms * 1000,
                                 .max_incoming_bytes = (size_t)64 << 20,
                                 .max_queued_bytes = (size_t)64 << 20,
                                 .first_number = self->config.first_number};
    assert_ok(bt_endpoint_create(&config, &made->endpoint));
    made->memory.calls = 0;
    made->memory.refuse_at = self->config.refuse_at[index];
}

rig *rig_of(rig_config config) {
    if (!config.frame_ms) config.frame_ms = 16;
    if (!config.timeout_ms) config.timeout_ms = 10000;
    if (!config.nodes) config.nodes = 2;
    if (!config.max_links) config.max_links = 8;
    rig *self = calloc(1, sizeof *self);
    if (!self) abort();
    self->config = config;
    self->a = &self->nodes[0];
    self->b = &self->nodes[1];
    baton_conditions conditions = conditions_of(&config);
    baton_sim_config sim = {.size = sizeof sim, .conditions = &conditions, .seed = config.seed};
    assert_ok(baton_sim_create(&sim, &self->sim));
    for (size_t i = 0; i < config.nodes; i++) start_node(self, i);
    return self;
}

rig *linked_rig_of(rig_config config) {
    rig *self = rig_of(config);
    dial(self->a, self->b);
    run_until(self, &self->b->opened, 1, 10000);
    return self;
}

void rig_destroy(rig *self) {
    for (size_t i = 0; i < self->config.nodes; i++) {
        bt_endpoint_destroy(self->nodes[i].endpoint);
        assert_int_equal(self->nodes[i].memory.live, 0);
        baton_transport_close(self->nodes[i].transport);
    }
    baton_sim_destroy(self->sim);
    free(self);
}

void rig_set_loss(rig *self, double loss) {
    self->config.loss = loss;
    baton_conditions conditions = conditions_of(&self->config);
    assert_ok(
        baton_sim_set_conditions(self->sim, BATON_ANY_MACHINE, BATON_ANY_MACHINE, &conditions));
}

uint64_t rig_now_ms(const rig *self) {
    return baton_sim_now_us(self->sim) / 1000;
}

static uint8_t filling(uint64_t number, size_t length, size_t at) {
    return (uint8_t)(number * 31 + length + at + at / 251);
}

static void check_numbered(node *self, const bt_link_event *event) {
    bt_reader reader = bt_reader_over(event->data.data, event->data.length);
    unsigned channel = bt_read_u8(&reader);
    uint64_t number = bt_read_uint(&reader, 4);
    uint64_t took_ms = rig_now_ms(self->rig) - bt_read_uint(&reader, 4);
    assert_in_range(channel, 0, UNRELIABLE);
    assert_int_equal(event->reliable, channel != UNRELIABLE);
    for (size_t at = LEAST_NUMBERED_BYTES; at < event->data.length; at++) {
        if (event->data.data[at] != filling(number, event->data.length, at)) fail();
    }
    if (event->reliable) {
        assert_int_equal(number, self->received[channel]);
        self->took_ms[BT_MIN(took_ms, BT_COUNT_OF(self->took_ms) - 1)]++;
    } else {
        assert_in_range(number / 8, 0, sizeof self->unreliable_seen - 1);
        assert_false(self->unreliable_seen[number / 8] >> number % 8 & 1);
        self->unreliable_seen[number / 8] |= (uint8_t)(1U << number % 8);
    }
    self->received[channel]++;
}

static void record(node *self, const bt_link_event *event) {
    if (event->kind == BT_LINK_OPENED) {
        self->opened++;
        self->link = event->link;
    } else if (event->kind == BT_LINK_MESSAGE) {
        self->messages++;
        if (!self->unnumbered && event->data.length >= LEAST_NUMBERED_BYTES)
            check_numbered(self, event);
    } else {
        self->closed++;
        self->close_code = event->code;
        (void)snprintf(self->close_reason, sizeof self->close_reason, "%s", event->reason);
    }
    if (self->on_event) self->on_event(self, event);
}

static void run_frame(node *self) {
    uint64_t now_us = baton_transport_now_us(self->transport);
    bt_endpoint_receive(self->endpoint, now_us);
    for (bt_link_event event; bt_endpoint_poll(self->endpoint, &event);) record(self, &event);
    bt_endpoint_flush(self->endpoint, now_us);
}

void run_for_ms(rig *self, uint64_t duration_ms) {
    for (; duration_ms > 0; duration_ms--) {
        uint64_t now_ms = rig_now_ms(self);
        for (size_t i = 0; i < self->config.nodes; i++) {
            node *next = &self->nodes[i];
            if (now_ms < next->next_frame_ms) continue;
            next->next_frame_ms = now_ms + self->config.frame_ms;
            if (baton_sim_is_running(self->sim, next->machine)) run_frame(next);
        }
        baton_sim_advance(self->sim, 1000);
    }
}

uint64_t run_until(rig *self, const size_t *count, size_t wanted, uint64_t most_ms) {
    uint64_t took_ms = 0;
    for (; *count < wanted; took_ms++) {
        if (took_ms == most_ms) {
            fail_msg("seed %llu: %zu of %zu after %llu ms", (unsigned long long)self->config.seed,
                     *count, wanted, (unsigned long long)most_ms);
        }
        run_for_ms(self, 1);
    }
    return took_ms;
}

baton_address address_of(const node *self) {
    baton_address address;
    baton_transport_address(self->transport, &address);
    return address;
}

bt_link_id dial(node *from, const node *to) {
    baton_address address = address_of(to);
    bt_link_id link = 0;
    assert_ok(bt_link_dial(from->endpoint, &address, NULL, &link));
    return link;
}

bt_link_info info_of(const node *self) {
    bt_link_info info = {0};
    assert_true(bt_link_describe(self->endpoint, self->link, &info));
    return info;
}

const bt_endpoint_counters *counters_of(const node *self) {
    return bt_endpoint_counters_of(self->endpoint);
}

uint64_t dropped_by(const node *self) {
    const bt_endpoint_counters *counters = counters_of(self);
    return counters->dropped_malformed + counters->dropped_unknown + counters->dropped_replayed +
           counters->dropped_forged;
}

baton_result send_numbered(node *from, unsigned channel, size_t length) {
    uint8_t *data = malloc(length);
    if (!data) abort();
    uint32_t number = from->sent[channel];
    bt_writer writer = bt_writer_over(data, length);
    bt_write_u8(&writer, channel);
    bt_write_uint(&writer, number, 4);
    bt_write_uint(&writer, rig_now_ms(from->rig), 4);
    for (size_t at = LEAST_NUMBERED_BYTES; at < length; at++)
        data[at] = filling(number, length, at);
    baton_result result =
        channel == UNRELIABLE
            ? bt_link_send_unreliable(from->endpoint, from->link, data, length)
            : bt_link_send_reliable(from->endpoint, from->link, channel, data, length);
    free(data);
    if (result == BATON_OK) from->sent[channel]++;
    return result;
}

size_t percentile_ms(const node *self, double share) {
    size_t total = 0;
    for (size_t ms = 0; ms < BT_COUNT_OF(self->took_ms); ms++) total += self->took_ms[ms];
    size_t ms = 0;
    for (size_t within = self->took_ms[0]; (double)within < share * (double)total;) {
        within += self->took_ms[++ms];
    }
    return ms;
}
