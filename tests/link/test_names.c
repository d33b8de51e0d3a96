/* Dialling a name: its lookup, and its several addresses. */
#include "link/rig.h"

#include "base/error.h"

#include <string.h>

/* A transport that gives a node of the simulator a resolver of the test's own. */
typedef struct directory {
    baton_transport *inner, *outer;
    size_t delays; /* How many times more the lookup is still running. */
    size_t count;
    baton_address addresses[3];
} directory;

static uint64_t now_us(void *context) {
    return baton_transport_now_us(((directory *)context)->inner);
}

static void draw(void *context, void *bytes, size_t length) {
    baton_transport_random(((directory *)context)->inner, bytes, length);
}

static size_t receive(void *context, baton_datagram *datagrams, size_t capacity) {
    return baton_transport_receive(((directory *)context)->inner, datagrams, capacity);
}

static void post(void *context, const baton_datagram *datagrams, size_t count) {
    baton_transport_send(((directory *)context)->inner, datagrams, count);
}

static baton_result resolve(void *context, const char *text, baton_address *addresses,
                            size_t capacity, size_t *count) {
    directory *self = context;
    if (self->delays && self->delays--) return BATON_PENDING;
    if (self->count == 0) return BT_FAIL(BATON_ERROR_NOT_FOUND, "%s has no address.", text);
    assert_true(capacity >= self->count);
    memcpy(addresses, self->addresses, self->count * sizeof *addresses);
    *count = self->count;
    return BATON_OK;
}

static void dial_by_name(directory *self, node *from) {
    self->inner = from->transport;
    baton_driver driver = {sizeof driver, self, now_us, draw, receive, post, .resolve = resolve};
    assert_ok(baton_transport_open(&driver, NULL, &self->outer));
    bt_endpoint_destroy(from->endpoint);
    bt_endpoint_config config = {.transport = self->outer,
                                 .identity = &from->identity,
                                 .max_links = 1,
                                 .timeout_us = 2000000,
                                 .max_queued_bytes = 1000};
    assert_ok(bt_endpoint_create(&config, &from->endpoint));
    assert_ok(bt_link_dial_text(from->endpoint, "game.example:7777", NULL, &from->link));
}

static void finish(rig *net, const directory *names) {
    rig_destroy(net);
    baton_transport_close(names->outer);
}

TEST(whichever_address_is_alive_gets_the_link_and_what_was_sent_meanwhile) {
    for (size_t alive = 0; alive < 3; alive++) {
        rig *net = rig_of((rig_config){.delay_ms = 20});
        directory names = {.delays = 5, .count = 3};
        for (size_t i = 0; i < names.count; i++) {
            names.addresses[i] = address_of(net->b);
            if (i != alive) names.addresses[i].port = (uint16_t)(1 + i);
        }
        dial_by_name(&names, net->a);
        assert_ok(send_numbered(net->a, 0, 20));
        run_until(net, &net->b->messages, 1, 300);
        assert_int_equal(info_of(net->a).peer_address.port, RIG_PORT);
        finish(net, &names);
    }
}

TEST(of_two_that_answer_only_one_keeps_anything) {
    rig *net = rig_of((rig_config){.delay_ms = 20, .nodes = 3});
    directory names = {.count = 2, .addresses = {address_of(net->b), address_of(&net->nodes[2])}};
    dial_by_name(&names, net->a);
    run_for_ms(net, 500);
    assert_int_equal(net->a->opened, 1);
    assert_int_equal(net->b->opened + net->nodes[2].opened, 1);
    assert_int_equal(net->nodes[net->b->opened ? 2 : 1].memory.calls, 0);
    finish(net, &names);
}

TEST(a_lookup_that_fails_or_never_ends_closes_the_dial_and_names_the_name) {
    for (size_t endless = 0; endless < 2; endless++) {
        rig *net = rig_of((rig_config){0});
        directory names = {.delays = endless ? SIZE_MAX : 5};
        dial_by_name(&names, net->a);
        run_until(net, &net->a->closed, 1, 2100);
        assert_int_equal(net->a->close_code, endless ? BT_CLOSE_TIMED_OUT : BT_CLOSE_NO_ADDRESS);
        assert_contains(net->a->close_reason, "game.example:7777");
        assert_int_equal(counters_of(net->a)->datagrams_sent, 0);
        finish(net, &names);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whichever_address_is_alive_gets_the_link_and_what_was_sent_meanwhile),
        cmocka_unit_test(of_two_that_answer_only_one_keeps_anything),
        cmocka_unit_test(a_lookup_that_fails_or_never_ends_closes_the_dial_and_names_the_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
