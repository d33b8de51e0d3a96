/* A port under strain, on real loopback sockets. Nothing here is timed: the flood goes as fast as
 * it can.
 */
#include "flooder.h"
#include "support/check.h"
#include "support/counting_allocator.h"

#include "link/admission.h"
#include "link/stamp.h"

#include <baton/link.h>
#include <baton/udp.h>

#include <string.h>

enum {
    FLOOD_DATAGRAMS = 50000,
    PLACES = BT_MAX_HALF_OPEN + BT_STAMP_LEVELS * BT_STAMP_PLACES,
    SPARE_BLOCKS = 32 /* For the tables, and the buffers of the two links that carry messages. */
};

typedef struct machine {
    baton_transport *udp;
    baton_endpoint *endpoint;
    bool echoes;
    baton_link link, opened; /* That it dialled, and the latest to open. */
    uint32_t sent, received;
} machine;

static machine machine_of(const baton_allocator *allocator, bool echoes) {
    machine made = {.echoes = echoes};
    baton_udp_config udp = {.size = sizeof udp, .bind = "127.0.0.1"};
    assert_ok(baton_udp_open(&udp, &made.udp));
    baton_endpoint_config config = {sizeof config, made.udp, allocator, .listen = echoes,
                                    .timeout_ms = 60000};
    assert_ok(baton_endpoint_create(&config, &made.endpoint));
    return made;
}

static void machine_close(const machine *self) {
    baton_endpoint_destroy(self->endpoint);
    baton_transport_close(self->udp);
}

/* One that has dialled sends its next number as soon as the last has come back. */
static void run_frame(machine *self) {
    baton_endpoint_receive(self->endpoint);
    for (baton_link_event event; baton_endpoint_poll(self->endpoint, &event);) {
        if (event.kind == BATON_LINK_CLOSED) fail_msg("%s", event.reason);
        if (event.kind == BATON_LINK_OPENED) self->opened = event.link;
        if (event.kind != BATON_LINK_MESSAGE) continue;
        if (self->echoes) {
            assert_ok(baton_link_send(self->endpoint, event.link, 0, event.data, event.length));
        } else {
            assert_memory_equal(event.data, &self->received, sizeof self->received);
            self->received++;
        }
    }
    if (self->link && self->sent == self->received) {
        assert_ok(baton_link_send(self->endpoint, self->link, 0, &self->sent, sizeof self->sent));
        self->sent++;
    }
    baton_endpoint_flush(self->endpoint);
}

static void dial(machine *self, const baton_address *address) {
    char text[BATON_ADDRESS_TEXT_BYTES];
    baton_address_format(address, text, sizeof text);
    assert_ok(baton_link_dial(self->endpoint, text, NULL, &self->link));
}

TEST(a_member_plays_on_and_a_newcomer_from_the_floods_own_address_gets_in) {
    counting_allocator memory;
    counting_allocator_start(&memory);
    machine server = machine_of(&memory.allocator, true);
    machine member = machine_of(NULL, false);
    machine newcomer = machine_of(NULL, false);
    baton_address address;
    baton_transport_address(server.udp, &address);
    dial(&member, &address);
    while (!member.received) {
        run_frame(&member);
        run_frame(&server);
    }

    flooder flood;
    assert_ok(flooder_open(&flood, &address));
    size_t frames = 0;
    for (; flood.sent < FLOOD_DATAGRAMS || !newcomer.received; frames++) {
        if (flood.welcomes >= BT_MAX_HALF_OPEN && !newcomer.link) dial(&newcomer, &address);
        flooder_send(&flood);
        run_frame(&member);
        run_frame(&newcomer);
        run_frame(&server);
        /* A handshake is two blocks. */
        assert_in_range(memory.live, 0, 2 * PLACES + SPARE_BLOCKS);
    }
    assert_true(member.received >= frames / 2);
    assert_true(flood.answered_bytes < flood.sent_bytes / 10);

    flooder_close(&flood);
    machine_close(&newcomer);
    machine_close(&member);
    machine_close(&server);
    assert_int_equal(memory.live, 0);
}

/* Each datagram for the closed port comes back as an error, which some systems report on the
 * socket. */
TEST(a_member_notices_nothing_when_anothers_port_closes) {
    machine server = machine_of(NULL, true);
    machine members[] = {machine_of(NULL, false), machine_of(NULL, false)};
    baton_address address;
    baton_transport_address(server.udp, &address);
    for (machine *member = members; member < members + 2; member++) {
        dial(member, &address);
        while (!member->received) {
            run_frame(&server);
            run_frame(member);
        }
    }
    baton_link vanished = server.opened;
    machine_close(&members[1]);
    while (members[0].received < 200) {
        assert_ok(baton_link_send_unreliable(server.endpoint, vanished, "anyone?", 7));
        run_frame(&server);
        run_frame(&members[0]);
    }
    baton_udp_info info = {.size = sizeof info};
    assert_ok(baton_udp_get_info(server.udp, &info));
    assert_int_equal(info.failed_sends, 0);
    machine_close(&members[0]);
    machine_close(&server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_member_plays_on_and_a_newcomer_from_the_floods_own_address_gets_in),
        cmocka_unit_test(a_member_notices_nothing_when_anothers_port_closes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
