/* Transfers when things go wrong: memory that runs out, and a peer that breaks the protocol. */
#include "cargo.h"
#include "link/transfers.h"
#include "puppet.h"
#include "support/counting_allocator.h"

#include <stdlib.h>

enum {
    OFFER = 1,
    BLOCK = 2,
    RECEIPT = 4,
    DECLINE = 5
};

/* A text goes each way, and a large frame goes down, while one end is refused an allocation.
 * Returns whether that end asked for so many. */
static bool exchange(size_t end, size_t refuse_at) {
    counting_allocator memories[2];
    party *all = party_empty((network){1, 1, 0});
    baton_field map;
    baton_field_config field = {.size = sizeof field, .name = "map", .kind = BATON_KIND_BYTES};
    assert_ok(baton_schema_add_field(all->market.schema, BATON_TYPE_SHARED, &field, &map));
    all->market.still = true;
    for (size_t i = 0; i < 2; i++) {
        counting_allocator_start(&memories[i]);
        party_add(all)->config.allocator = &memories[i].allocator;
    }
    peer *a = &all->peers[0];
    peer *b = &all->peers[1];
    host(a);
    join(b, a);
    run_until(all, is_in_order(all), 2000);
    cargo_attach(all);
    uint8_t *text = make_cargo("text", 30000);
    assert_ok(baton_set_bytes(world_of(a), BATON_SHARED, map, text, 30000));
    free(text);

    memories[end].refuse_at = memories[end].calls + refuse_at;
    const consignment *down = ship(a, b, "text", 70000);
    const consignment *up = ship(b, NULL, "text", 70000);
    run_until(all, down->outcome && up->outcome, 3000);
    run_for_ms(all, 100);
    bool reached = memories[end].calls >= memories[end].refuse_at;
    memories[end].refuse_at = 0;
    if (!reached) assert_true(await_offer(a, 0)->intact && await_offer(b, 0)->intact);
    run_until(all, is_in_order(all), 3000);
    assert_views_agree(all);
    for (size_t i = 0; i < 2; i++) {
        const manifest *own = manifest_of(&all->peers[i]);
        for (size_t j = 0; j < own->count; j++) assert_int_not_equal(own->all[j].outcome, 0);
    }
    cargo_close(all);
    assert_int_equal(memories[0].live + memories[1].live, 0);
    return reached;
}

TEST(every_transfer_ends_and_the_session_goes_on_whichever_allocation_is_refused) {
    for (size_t end = 0; end < 2; end++) {
        size_t refuse_at = 1;
        while (exchange(end, refuse_at)) refuse_at++;
        assert_true(refuse_at > 15);
    }
}

static bool accept_if_named_y(peer *self, const baton_event *event) {
    if (event->kind == BATON_EVENT_TRANSFER_OFFERED && *event->text == 'y') {
        assert_ok(baton_accept_transfer(self->session, event->request));
    }
    return false;
}

static void say(puppet *self, const peer *to, const void *message, size_t length) {
    assert_ok(bt_link_send_reliable(self->endpoint, self->links[to - self->party->peers],
                                    BT_TRANSFER_TALK_STREAM, message, length));
    puppet_run(self, 64);
}

#define SAY(self, to, ...)                                                                         \
    say(self, to, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

#define BYTES(...)                                                                                 \
    { (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}) }

/* Transfer 1 is accepted, and 2 is not; each is of 20 bytes. The host's own 1 is offered. */
TEST(a_breach_of_the_protocol_closes_the_link_and_ends_its_transfers) {
    const bt_span breaches[] = {
        BYTES(9, 1), BYTES(OFFER, 1, 20, 1, 'y'), BYTES(OFFER, 3, 20, 1, '\n'),
        BYTES(BLOCK, 2, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20),
        BYTES(BLOCK, 1, 0, 1, 2, 3), BYTES(BLOCK, 1, 2, 1, 2, 3),
        /* Frames of one byte repeated: 19 times, and 131,072 times. */
        BYTES(BLOCK, 1, 1, 0x28, 0xB5, 0x2F, 0xFD, 0x20, 19, 19 << 3 | 3, 0, 0, 'x'),
        BYTES(BLOCK, 1, 1, 0x28, 0xB5, 0x2F, 0xFD, 0x00, 0x38, 3, 0, 0x10, 'x'),
        BYTES(RECEIPT, 1, 20), BYTES(DECLINE, 1, BATON_TRANSFER_DONE, 0)};
    for (size_t i = 0; i < sizeof breaches / sizeof *breaches; i++) {
        party *all = fair_of(1, (network){i, 1, 0});
        const peer *a = &all->peers[0];
        puppet *guest = puppet_join(all, BATON_MEMBER_GUEST);
        fair_play(all, accept_if_named_y);
        baton_transfer_config config = {.size = sizeof config,
                                        .to = guest->welcome.player,
                                        .name = "x",
                                        .data = all,
                                        .length = 20};
        assert_ok(baton_send_transfer(a->session, &config, NULL));
        SAY(guest, a, OFFER, 1, 20, 1, 'y');
        SAY(guest, a, OFFER, 2, 20, 1, 'n');
        SAY(guest, a, OFFER, 7, 20, 1, 'y');
        SAY(guest, a, BLOCK, 7, 1, 0x28, 0xB5, 0x2F, 0xFD, 0x20, 20, 20 << 3 | 3, 0, 0, 'x');
        SAY(guest, a, BLOCK, 7, 9, 9);
        assert_int_equal(last_note(a, BATON_EVENT_TRANSFER_ENDED)->event.length, 20);

        say(guest, a, breaches[i].data, breaches[i].length);
        assert_int_equal(guest->links[0], 0);
        assert_int_equal(count_notes(a, BATON_EVENT_TRANSFER_ENDED), 4);
        assert_int_equal(last_note(a, BATON_EVENT_TRANSFER_ENDED)->event.number,
                         BATON_TRANSFER_LOST);
        puppet_destroy(guest);
        fair_close(all);
    }
}

TEST(offers_that_are_too_large_too_many_or_to_the_wrong_machine_never_reach_the_game) {
    party *all = fair_of(2, (network){1, 1, 0});
    const peer *a = &all->peers[0];
    const peer *heir = &all->peers[1];
    puppet *guest = puppet_join(all, BATON_MEMBER_GUEST);
    puppet_call(guest, heir);
    SAY(guest, heir, OFFER, 1, 20, 1, 'n');
    assert_true(puppet_has_heard(guest, "not a host and one of its players"));
    assert_int_equal(count_notes(heir, BATON_EVENT_TRANSFER_OFFERED), 0);
    SAY(guest, a, OFFER, 1, 0x81, 0x80, 0x80, 0x08, 1, 'n');
    assert_true(puppet_has_heard(guest, "it is 16777217 bytes"));
    for (uint8_t number = 2; number < 40; number++) SAY(guest, a, OFFER, number, 20, 1, 'n');
    assert_true(puppet_has_heard(guest, "too many transfers open"));
    assert_int_equal(count_notes(a, BATON_EVENT_TRANSFER_OFFERED), 32);
    puppet_destroy(guest);
    fair_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            every_transfer_ends_and_the_session_goes_on_whichever_allocation_is_refused),
        cmocka_unit_test(a_breach_of_the_protocol_closes_the_link_and_ends_its_transfers),
        cmocka_unit_test(
            offers_that_are_too_large_too_many_or_to_the_wrong_machine_never_reach_the_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
