/* The public API for bare links, used as a game would use it. */
#include "link/bare.h"
#include "support/check.h"
#include "support/counting_allocator.h"

#include <baton/link.h>
#include <baton/maths.h>
#include <baton/sim.h>

#include <stdio.h>
#include <string.h>

enum {
    PORT = 7777
};

static uint8_t picture[1000000];

typedef struct side {
    baton_transport *transport;
    baton_endpoint *endpoint;
    size_t opened, messages, closed;
    baton_link_event last;
    size_t transfers_ended, transferred_bytes;
    char text[256]; /* The last message, or reason. */
    uint32_t closing_code;
    char closing_reason[256];
} side;

typedef struct pair {
    baton_sim *sim;
    side server, client;
    char address[BATON_ADDRESS_TEXT_BYTES];
} pair;

static void open_side(pair *self, side *made, baton_endpoint_config config) {
    baton_machine machine;
    assert_ok(baton_sim_add_machine(self->sim, &machine));
    assert_ok(baton_sim_open(self->sim, machine, PORT, &made->transport));
    config.size = sizeof config;
    config.transport = made->transport;
    assert_ok(baton_endpoint_create(&config, &made->endpoint));
}

static pair pair_of(baton_endpoint_config server, double loss) {
    pair self = {0};
    baton_conditions conditions = {.size = sizeof conditions, .delay_us = 20000, .loss = loss};
    baton_sim_config sim = {.size = sizeof sim, .conditions = &conditions};
    assert_ok(baton_sim_create(&sim, &self.sim));
    open_side(&self, &self.server, server);
    open_side(&self, &self.client, (baton_endpoint_config){0});
    baton_sim_address_text(self.sim, 1, PORT, self.address, sizeof self.address);
    return self;
}

static void pair_destroy(pair *self) {
    baton_endpoint_destroy(self->server.endpoint);
    baton_endpoint_destroy(self->client.endpoint);
    baton_transport_close(self->server.transport);
    baton_transport_close(self->client.transport);
    baton_sim_destroy(self->sim);
}

static void run_frame(side *self) {
    baton_endpoint_receive(self->endpoint);
    for (baton_link_event event; baton_endpoint_poll(self->endpoint, &event);) {
        self->last = event;
        self->opened += event.kind == BATON_LINK_OPENED;
        self->closed += event.kind == BATON_LINK_CLOSED;
        (void)snprintf(self->text, sizeof self->text, "%s", event.reason);
        if (event.kind == BATON_LINK_CLOSED) {
            self->closing_code = event.code;
            (void)snprintf(self->closing_reason, sizeof self->closing_reason, "%s", event.reason);
        } else if (event.kind == BATON_LINK_TRANSFER_OFFERED) {
            assert_ok(baton_link_accept_transfer(self->endpoint, event.transfer));
        } else if (event.kind == BATON_LINK_TRANSFER_ENDED) {
            self->transfers_ended++;
            self->transferred_bytes += event.length;
            if (event.data) assert_memory_equal(event.data, picture, event.length);
        }
        if (event.kind != BATON_LINK_MESSAGE) continue;
        self->messages++;
        (void)snprintf(self->text, sizeof self->text, "%.*s", (int)event.length, event.data);
    }
    baton_endpoint_flush(self->endpoint);
}

static void run_for_ms(pair *self, size_t duration_ms) {
    for (size_t ms = 0; ms < duration_ms; ms += 5) {
        run_frame(&self->client);
        run_frame(&self->server);
        baton_sim_advance(self->sim, 5000);
    }
}

static baton_link dial(pair *self, const char *address, const uint8_t *key) {
    baton_link link = 0;
    assert_ok(baton_link_dial(self->client.endpoint, address, key, &link));
    run_for_ms(self, 500);
    return link;
}

static baton_link_figures figures_of(const side *self, baton_link link) {
    baton_link_figures figures = {.size = sizeof figures};
    assert_ok(baton_link_get_figures(self->endpoint, link, &figures));
    return figures;
}

TEST(a_message_sent_while_dialling_is_answered_and_the_reason_for_closing_arrives) {
    pair net = pair_of((baton_endpoint_config){.listen = 1}, 0.1);
    baton_link link;
    assert_ok(baton_link_dial(net.client.endpoint, net.address, NULL, &link));
    assert_ok(baton_link_send(net.client.endpoint, link, 3, "hello", 5));
    run_for_ms(&net, 1000);
    assert_string_equal(net.server.text, "hello");
    assert_true(net.server.last.reliable && net.server.last.stream == 3);

    for (size_t i = 0; i < 10; i++) {
        assert_ok(baton_link_send_unreliable(net.server.endpoint, net.server.last.link, "yes", 3));
        run_for_ms(&net, 50);
    }
    assert_string_equal(net.client.text, "yes");
    assert_true(!net.client.last.reliable && net.client.last.link == link);

    assert_ok(baton_link_close(net.client.endpoint, link, 42, "Bedtime."));
    assert_true(baton_endpoint_is_closing(net.client.endpoint));
    run_for_ms(&net, 1000);
    assert_false(baton_endpoint_is_closing(net.client.endpoint));
    assert_int_equal(net.server.last.code, 42);
    assert_string_equal(net.server.text, "Bedtime.");
    assert_fails(baton_link_send(net.client.endpoint, link, 0, "", 0), BATON_ERROR_STALE, "closed");
    pair_destroy(&net);
}

TEST(a_dial_that_names_a_key_opens_only_to_its_holder) {
    static const uint8_t secret[BATON_KEY_BYTES] = {7};
    pair net = pair_of((baton_endpoint_config){.listen = 1, .secret = secret}, 0);
    dial(&net, net.address, baton_endpoint_key(net.client.endpoint));
    assert_int_equal(net.client.last.code, BATON_CLOSE_WRONG_KEY);
    dial(&net, net.address, baton_endpoint_key(net.server.endpoint));
    assert_int_equal(net.client.opened, 1);
    baton_link_figures figures = figures_of(&net.server, net.server.last.link);
    assert_memory_equal(figures.peer_key, baton_endpoint_key(net.client.endpoint), sizeof secret);
    pair_destroy(&net);
}

TEST(an_endpoint_that_does_not_listen_answers_no_one) {
    pair net = pair_of((baton_endpoint_config){0}, 0);
    dial(&net, net.address, NULL);
    run_for_ms(&net, 10000);
    assert_int_equal(net.client.last.code, BATON_CLOSE_TIMED_OUT);
    assert_contains(net.client.text, net.address);
    baton_endpoint_counters counters = {.size = sizeof counters};
    assert_ok(baton_endpoint_get_counters(net.server.endpoint, &counters));
    assert_true(counters.dropped_unknown > 0 && counters.datagrams_sent == 0);
    assert_int_equal(baton_endpoint_next_deadline_us(net.server.endpoint), UINT64_MAX);
    pair_destroy(&net);
}

TEST(figures_and_limits_are_each_links_own) {
    static const uint8_t large[2000];
    pair net = pair_of((baton_endpoint_config){.listen = 1, .max_message_bytes = 100}, 0);
    baton_link trusted = dial(&net, net.address, NULL);
    assert_ok(baton_link_set_limits(net.server.endpoint, net.server.last.link, sizeof large, 0));
    baton_link stranger = dial(&net, net.address, NULL);
    assert_ok(baton_link_send(net.client.endpoint, trusted, 0, large, sizeof large));
    assert_ok(baton_link_send(net.client.endpoint, stranger, 0, large, sizeof large));
    assert_true(figures_of(&net.client, trusted).queued_bytes >= sizeof large);
    run_for_ms(&net, 500);
    assert_int_equal(net.server.messages, 1);
    assert_true(net.client.last.link == stranger && net.client.last.code == BATON_CLOSE_VIOLATION);
    baton_link_figures figures = figures_of(&net.client, trusted);
    assert_in_range(figures.round_trip_us, 40000, 50000);
    assert_int_equal(figures.queued_bytes, 0);
    pair_destroy(&net);
}

TEST(bad_arguments_are_named) {
    pair net = pair_of((baton_endpoint_config){.listen = 1}, 0);
    baton_endpoint *client = net.client.endpoint;
    baton_link link = dial(&net, net.address, NULL);
    assert_fails(baton_link_dial(client, "nowhere", NULL, &link), BATON_ERROR_ARGUMENT, "nowhere");
    assert_fails(baton_link_dial(client, "a\nb:1", NULL, &link), BATON_ERROR_ARGUMENT, "printable");
    assert_fails(baton_link_send(client, link, 4, "", 0), BATON_ERROR_ARGUMENT, "no stream 4");
    assert_fails(baton_link_send(client, link, 0, NULL, 1), BATON_ERROR_ARGUMENT, "data");
    assert_ok(baton_link_send(client, link, 0, NULL, 0));
    assert_ok(baton_link_send_unreliable(client, link, NULL, 0));
    assert_fails(baton_link_close(client, link, 3, NULL), BATON_ERROR_ARGUMENT, "16 to 255");
    assert_fails(baton_link_set_limits(client, 0, 0, 0), BATON_ERROR_STALE, "not open");
    baton_endpoint_config config = {.size = sizeof config};
    assert_fails(baton_endpoint_create(&config, &client), BATON_ERROR_ARGUMENT, "transport");
    run_for_ms(&net, 100);
    assert_int_equal(net.server.messages, 2);
    pair_destroy(&net);
}

TEST(creating_and_dialling_survive_each_refused_allocation) {
    pair net = pair_of((baton_endpoint_config){0}, 0);
    baton_result result = BATON_ERROR_MEMORY;
    for (size_t call = 1; result == BATON_ERROR_MEMORY; call++) {
        counting_allocator memory;
        counting_allocator_start(&memory);
        memory.refuse_at = call;
        baton_endpoint_config config = {sizeof config, net.client.transport,
                                        .allocator = &memory.allocator};
        baton_endpoint *endpoint = NULL;
        baton_link link;
        result = baton_endpoint_create(&config, &endpoint);
        if (result == BATON_OK) result = baton_link_dial(endpoint, net.address, NULL, &link);
        baton_endpoint_destroy(endpoint);
        assert_int_equal(memory.live, 0);
    }
    assert_ok(result);
    pair_destroy(&net);
}

TEST(transfers_keep_to_the_receivers_limit_and_end_with_their_link) {
    baton_random random;
    baton_random_seed(&random, 1);
    for (size_t i = 0; i < sizeof picture; i++) picture[i] = (uint8_t)baton_random_next(&random);
    pair net = pair_of((baton_endpoint_config){.listen = 1,
                                               .max_message_bytes = 100,
                                               .max_transfer_bytes = 900000},
                       0.05);
    baton_endpoint *client = net.client.endpoint;
    baton_transfer_config config = {
        .size = sizeof config, .name = "picture", .data = picture, .length = sizeof picture};
    assert_ok(baton_link_dial(client, net.address, NULL, &config.to));
    assert_fails(baton_link_send_transfer(client, &config, NULL), BATON_ERROR_STALE, "not open");
    run_for_ms(&net, 1000);
    assert_ok(baton_link_send_transfer(client, &config, NULL));
    run_for_ms(&net, 500);
    assert_int_equal(net.client.last.code, BATON_TRANSFER_REFUSED);
    assert_contains(net.client.text, "the receiver's limit is 900000");

    config.length = 900000;
    assert_ok(baton_link_send_transfer(client, &config, NULL));
    run_for_ms(&net, 3000);
    assert_int_equal(net.client.last.code, BATON_TRANSFER_DONE);
    assert_int_equal(net.server.transferred_bytes, 900000);

    baton_transfer id;
    baton_transfer_info info = {.size = sizeof info};
    assert_ok(baton_link_send_transfer(client, &config, &id));
    run_for_ms(&net, 50);
    assert_ok(baton_link_describe_transfer(client, id, &info));
    assert_int_equal(info.other_end, config.to);
    assert_ok(baton_link_close(client, config.to, 0, NULL));
    assert_fails(baton_link_cancel_transfer(client, id, NULL), BATON_ERROR_STATE, "has ended");
    run_for_ms(&net, 500);
    assert_int_equal(net.client.last.code, BATON_TRANSFER_LOST);
    assert_int_equal(net.server.last.code, BATON_TRANSFER_LOST);
    assert_int_equal(net.server.transfers_ended, 2);
    pair_destroy(&net);
}

TEST(a_transfer_goes_by_its_own_links_queue_and_leaves_room_for_messages) {
    baton_random random;
    baton_random_seed(&random, 2);
    for (size_t i = 0; i < sizeof picture; i++) picture[i] = (uint8_t)baton_random_next(&random);
    pair net = pair_of((baton_endpoint_config){.listen = 1}, 0);
    baton_endpoint *client = net.client.endpoint;
    baton_transfer_config config = {
        .size = sizeof config, .name = "picture", .data = picture, .length = sizeof picture};
    assert_ok(baton_link_dial(client, net.address, NULL, &config.to));
    run_for_ms(&net, 500);
    assert_ok(baton_link_set_limits(client, config.to, 0, 1000));
    assert_fails(baton_link_send_transfer(client, &config, NULL), BATON_ERROR_LIMIT, "it is 1000");

    assert_ok(baton_link_set_limits(client, config.to, 0, 128 * 1024));
    assert_ok(baton_link_send_transfer(client, &config, NULL));
    for (size_t i = 0; i < 100; i++) {
        run_for_ms(&net, 20);
        baton_link_figures figures = {.size = sizeof figures};
        assert_ok(baton_link_get_figures(client, config.to, &figures));
        assert_in_range(figures.queued_bytes, 0, 97 * 1024);
    }
    assert_int_equal(net.server.transferred_bytes, sizeof picture);
    pair_destroy(&net);
}

static uint64_t read_clock(void *context) {
    (void)context;
    return 5000000;
}

static void draw_ones(void *context, void *bytes, size_t length) {
    (void)context;
    memset(bytes, 1, length);
}

static void note_wait(void *context, uint64_t until_us) {
    *(uint64_t *)context = until_us;
}

static size_t receive_nothing(void *context, baton_datagram *datagrams, size_t capacity) {
    (void)context, (void)datagrams, (void)capacity;
    return 0;
}

static void send_nowhere(void *context, const baton_datagram *datagrams, size_t count) {
    (void)context, (void)datagrams, (void)count;
}

static baton_result find_anywhere(void *context, const char *text, baton_address *addresses,
                                  size_t capacity, size_t *count) {
    (void)context, (void)text, (void)capacity;
    addresses[0] = (baton_address){BATON_FAMILY_IPV4, PORT, .bytes = {127, 0, 0, 1}};
    *count = 1;
    return BATON_OK;
}

TEST(a_wait_ends_at_its_limit_or_the_next_deadline_and_is_skipped_while_work_is_due) {
    uint64_t until_us = 0;
    baton_driver driver = {sizeof driver,   &until_us,    read_clock, draw_ones,
                           receive_nothing, send_nowhere, note_wait,  .resolve = find_anywhere};
    baton_endpoint_config config = {.size = sizeof config};
    baton_endpoint *endpoint;
    assert_ok(baton_transport_open(&driver, NULL, &config.transport));
    assert_ok(baton_endpoint_create(&config, &endpoint));
    baton_endpoint_wait(endpoint, 1000);
    assert_int_equal(until_us, 5001000);

    baton_link link;
    assert_ok(baton_link_dial(endpoint, "server:7777", NULL, &link));
    until_us = 0;
    baton_endpoint_wait(endpoint, UINT64_MAX);
    assert_int_equal(until_us, 0);
    baton_endpoint_receive(endpoint);
    baton_endpoint_flush(endpoint);
    baton_endpoint_wait(endpoint, UINT64_MAX);
    assert_in_range(until_us, 5000001, 6000000);
    assert_int_equal(until_us, baton_endpoint_next_deadline_us(endpoint));
    baton_endpoint_destroy(endpoint);
    baton_transport_close(config.transport);
}

/* No public call can send these, so they go by the endpoint's inside. */
TEST(a_malformed_transfer_closes_its_link_and_ends_its_transfers_and_no_other) {
    static const struct {
        uint8_t bytes[4];
        size_t length;
    } messages[] = {{{9, 1}, 2},         /* Of no kind. */
                    {{1}, 1},            /* An offer with no number, */
                    {{1, 7, 5, 60}, 4}}; /* and one whose name is cut short. */
    pair net = pair_of((baton_endpoint_config){.listen = 1}, 0);
    baton_link bystander = dial(&net, net.address, NULL);
    for (size_t i = 0; i < sizeof messages / sizeof *messages; i++) {
        baton_link link = dial(&net, net.address, NULL);
        baton_transfer_config config = {
            .size = sizeof config, .name = "picture", .data = picture, .length = 1000, .to = link};
        assert_ok(baton_link_send_transfer(net.client.endpoint, &config, NULL));
        run_for_ms(&net, 5);
        assert_ok(bt_link_send_reliable(net.client.endpoint->inner, link, BT_TRANSFER_TALK_STREAM,
                                        messages[i].bytes, messages[i].length));
        run_for_ms(&net, 500);
        for (size_t end = 0; end < 2; end++) {
            const side *each = end ? &net.client : &net.server;
            assert_int_equal(each->closed, i + 1);
            assert_int_equal(each->closing_code, BATON_CLOSE_VIOLATION);
            assert_contains(each->closing_reason, "a transfer was malformed");
            assert_int_equal(each->transfers_ended, i + 1);
            assert_int_equal(each->transferred_bytes, 0);
        }
    }
    assert_ok(baton_link_send(net.client.endpoint, bystander, 0, "still here", 10));
    run_for_ms(&net, 100);
    assert_string_equal(net.server.text, "still here");
    pair_destroy(&net);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_message_sent_while_dialling_is_answered_and_the_reason_for_closing_arrives),
        cmocka_unit_test(a_dial_that_names_a_key_opens_only_to_its_holder),
        cmocka_unit_test(an_endpoint_that_does_not_listen_answers_no_one),
        cmocka_unit_test(figures_and_limits_are_each_links_own),
        cmocka_unit_test(bad_arguments_are_named),
        cmocka_unit_test(creating_and_dialling_survive_each_refused_allocation),
        cmocka_unit_test(transfers_keep_to_the_receivers_limit_and_end_with_their_link),
        cmocka_unit_test(a_transfer_goes_by_its_own_links_queue_and_leaves_room_for_messages),
        cmocka_unit_test(
            a_wait_ends_at_its_limit_or_the_next_deadline_and_is_skipped_while_work_is_due),
        cmocka_unit_test(a_malformed_transfer_closes_its_link_and_ends_its_transfers_and_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
