#include "stream.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

baton_result stream_create_sender(stream *link) {
    const stream_config *config = &link->config;
    bt_survey_config surveying = {config->world, config->allocator, config->interest_radius, 60};
    bt_sender_config sending = {&link->survey,  config->mirror,       config->resumes,
                                config->viewer, config->first_number, config->max_unreliable_bytes};
    if (config->survey) {
        sending.survey = config->survey;
        link->draft = config->draft;
        return bt_sender_create(&sending, &link->sender);
    }
    baton_result result = bt_survey_start(&link->survey, &surveying);
    if (result == BATON_OK) result = bt_draft_create(config->allocator, &link->draft);
    return result == BATON_OK ? bt_sender_create(&sending, &link->sender) : result;
}

void stream_destroy_sender(stream *link) {
    bt_sender_destroy(link->sender);
    if (!link->config.survey) {
        bt_draft_destroy(link->draft);
        bt_survey_free(&link->survey);
    }
    link->sender = NULL;
    link->draft = NULL;
}

static void create_ends(stream *link) {
    const stream_config *config = &link->config;
    bt_receiver_config receiving = {link->view, config->allocator, config->mirror, config->viewer,
                                    config->first_number};
    assert_ok(stream_create_sender(link));
    assert_ok(bt_receiver_create(&receiving, &link->receiver));
}

static void destroy_ends(stream *link) {
    stream_destroy_sender(link);
    bt_receiver_destroy(link->receiver);
}

void stream_open(stream *link) {
    link->libc = bt_allocator_or_default(NULL);
    link->frame = bt_writer_growing(&link->libc);
    if (!link->config.allocator) link->config.allocator = &link->libc;
    if (!link->config.max_unreliable_bytes) link->config.max_unreliable_bytes = 1150;
    if (!link->view) link->view = viewer_world(link->config.viewer, false, NULL);
    create_ends(link);
}

void stream_close(stream *link) {
    destroy_ends(link);
    for (size_t i = 0; i < link->in_flight.count; i++) free(link->in_flight.items[i].data);
    free(link->in_flight.items);
    bt_writer_free(&link->frame);
    baton_world_destroy(link->view);
}

static packet take_packet(stream *link, size_t index) {
    packet taken = link->in_flight.items[index];
    memmove(&link->in_flight.items[index], &link->in_flight.items[index + 1],
            (--link->in_flight.count - index) * sizeof taken);
    return taken;
}

void stream_restart(stream *link) {
    link->config.first_number = bt_sender_next_number(link->sender);
    destroy_ends(link);
    for (size_t i = link->in_flight.count; i > 0; i--) {
        if (link->in_flight.items[i - 1].kind == RELIABLE_FRAME)
            free(take_packet(link, i - 1).data);
    }
    create_ends(link);
}

void stream_observe(stream *link) {
    if (!link->config.survey) assert_ok(bt_survey_update(&link->survey));
    assert_ok(bt_sender_observe(link->sender, link->draft));
}

void stream_write(stream *link, uint64_t tick) {
    size_t budget_bytes = link->budget_bytes ? link->budget_bytes : SIZE_MAX;
    bt_writer_reset(&link->frame);
    if (!link->config.survey) assert_ok(bt_survey_update(&link->survey));
    assert_ok(bt_sender_write(link->sender, link->draft, tick, budget_bytes, &link->frame,
                              &link->delivery));
    link->sent_bytes += link->frame.length;
    if (link->delivery == BT_DELIVER_UNRELIABLY) {
        assert_true(link->frame.length <= link->config.max_unreliable_bytes);
    }
}

static bt_frame_report read_frame(stream *link, bt_span frame, bool reliable) {
    bt_frame_report report;
    assert_ok(bt_receiver_read(link->receiver, frame, reliable, &report));
    assert_true(report.applied || !reliable);
    if (report.applied) link->report = report;
    if (report.applied && link->on_applied) link->on_applied(link, &report);
    return report;
}

static void read_ack(stream *link, const uint8_t *data, size_t length) {
    bt_reader reader = bt_reader_over(data, length);
    bt_sender_read_ack(link->sender, &reader);
    assert_true(bt_reader_done(&reader));
}

bt_frame_report stream_deliver(stream *link) {
    return read_frame(link, (bt_span){link->frame.data, link->frame.length},
                      link->delivery == BT_DELIVER_RELIABLY);
}

void stream_acknowledge(stream *link) {
    uint8_t bytes[32];
    bt_writer ack = bt_writer_over(bytes, sizeof bytes);
    bt_receiver_write_ack(link->receiver, &ack);
    read_ack(link, bytes, ack.length);
}

static void launch(stream *link, const bt_writer *bytes, packet sent) {
    sent.length = bytes->length;
    sent.data = malloc(sent.length);
    assert_non_null(sent.data);
    memcpy(sent.data, bytes->data, sent.length);
    assert_true(BT_PUSH(&link->libc, link->in_flight, sent));
}

static bool happens(stream *link, double chance) {
    return baton_random_unit(&link->random) < chance;
}

static uint64_t arrival_time(stream *link) {
    return link->now + link->weather.delay +
           baton_random_below(&link->random, link->weather.jitter + 1);
}

/* A reliable packet that is lost comes a little later, and holds up those behind it. */
static void post(stream *link, const bt_writer *bytes, packet sent) {
    bool lost = happens(link, link->weather.loss);
    sent.due = sent.kind == ACK && link->weather.instant_acks ? link->now : arrival_time(link);
    if (sent.kind == RELIABLE_FRAME) {
        sent.due = link->reliable_due = BT_MAX(sent.due + (lost ? 3 : 0), link->reliable_due);
        launch(link, bytes, sent);
        return;
    }
    if (!lost) launch(link, bytes, sent);
    sent.due = arrival_time(link);
    if (happens(link, link->weather.duplication)) launch(link, bytes, sent);
}

static void deliver_due(stream *link) {
    for (size_t i = 0; i < link->in_flight.count;) {
        if (link->in_flight.items[i].due > link->now) {
            i++;
            continue;
        }
        packet due = take_packet(link, i);
        if (due.kind == ACK) {
            read_ack(link, due.data, due.length);
        } else {
            read_frame(link, (bt_span){due.data, due.length}, due.kind == RELIABLE_FRAME);
        }
        free(due.data);
    }
}

void stream_step(stream *link, uint64_t tick) {
    stream_write(link, tick);
    if (link->delivery != BT_DELIVER_NOTHING) {
        bool reliable = link->delivery == BT_DELIVER_RELIABLY;
        post(link, &link->frame, (packet){.kind = reliable ? RELIABLE_FRAME : UNRELIABLE_FRAME});
    }
    deliver_due(link);

    uint8_t bytes[32];
    bt_writer ack = bt_writer_over(bytes, sizeof bytes);
    bt_receiver_write_ack(link->receiver, &ack);
    assert_false(ack.failed);
    post(link, &ack, (packet){.kind = ACK});
    deliver_due(link);
    link->now++;
}

void stream_join(stream *link, game *played) {
    link->config.world = played->world;
    link->config.viewer = link->config.mirror ? 0 : played->players[0];
    stream_open(link);
    do run(link, played, 1);
    while (!link->report.complete);
}

void run(stream *link, game *played, unsigned count) {
    for (; count > 0; count--) {
        bt_world_end_tick(played->world);
        stream_step(link, ++played->tick);
        bt_world_forget_despawns(played->world);
    }
}

void write_next(stream *link, game *played) {
    bt_world_end_tick(played->world);
    stream_write(link, ++played->tick);
    bt_world_forget_despawns(played->world);
}

void assert_caught_up(stream *link) {
    assert_int_equal(bt_receiver_checksum(link->receiver), bt_sender_checksum(link->sender));
}
