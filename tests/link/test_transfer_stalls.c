/* A receiver does not keep memory for a sender that has stopped, nor time for a crowd of them. */
#include "link/transfers.h"

#include "base/memory.h"
#include "support/check.h"

enum {
    OFFER = 1,
    BLOCK = 2
};

static const uint64_t STALL_US = BATON_TRANSFER_STALL_MS * UINT64_C(1000);

static void hear(bt_transfers *transfers, bt_link_id link, bt_span message) {
    bt_transfer_source source = {.link = link};
    assert_int_not_equal(bt_transfers_take(transfers, &source, message), BT_TRANSFER_BROKEN);
}

/* Of one byte, with an empty name. */
static const bt_transfer *accept_offer(bt_transfers *transfers, bt_link_id link, uint8_t number) {
    const uint8_t offer[] = {OFFER, number, 1, 0};
    hear(transfers, link, (bt_span){offer, sizeof offer});
    const bt_transfer *made;
    assert_int_equal(bt_transfers_poll(transfers, 0, &made), BT_TRANSFER_WAS_OFFERED);
    assert_ok(bt_transfers_accept(transfers, made->id));
    return made;
}

TEST(an_accepted_transfer_is_lost_when_its_link_brings_no_block) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_transfers transfers;
    bt_transfers_start(&transfers, &allocator);
    transfers.max_bytes = 1;
    const bt_transfer *served = accept_offer(&transfers, 1, 1);
    const bt_transfer *waiting = accept_offer(&transfers, 1, 2);
    const bt_transfer *stalled = accept_offer(&transfers, 2, 1);
    bt_transfers_tidy(&transfers, 0);
    bt_transfers_tidy(&transfers, STALL_US - 1);
    assert_int_equal(stalled->state, BATON_TRANSFER_MOVING);

    const uint8_t block[] = {BLOCK, 1, 0, 'x'};
    hear(&transfers, 1, (bt_span){block, sizeof block});
    bt_transfers_tidy(&transfers, STALL_US);
    assert_int_equal(waiting->state, BATON_TRANSFER_MOVING);
    assert_int_equal(stalled->state, BATON_TRANSFER_LOST);
    assert_true(stalled->owes_stop && !stalled->owned);

    bt_transfers_tidy(&transfers, 2 * STALL_US);
    assert_int_equal(waiting->state, BATON_TRANSFER_LOST);
    assert_int_equal(served->state, BATON_TRANSFER_DONE);
    bt_transfers_free(&transfers);
}

enum {
    LINKS = 1021,
    MOST_INCOMING = 2 * BATON_MAX_OPEN_TRANSFERS
};

/* A look at every record for each message or event would make this take minutes. */
TEST(among_all_the_offers_that_a_crowd_can_leave_each_message_finds_its_own) {
    baton_allocator allocator = bt_allocator_or_default(NULL);
    bt_transfers transfers;
    bt_transfers_start(&transfers, &allocator);
    transfers.max_bytes = 1;
    for (bt_link_id link = 1; link <= LINKS; link++) {
        for (size_t i = 0; i < MOST_INCOMING; i++) {
            accept_offer(&transfers, link * 7 % LINKS + 1, (uint8_t)i);
        }
    }
    const bt_transfer *ended;
    for (bt_link_id link = 1; link <= LINKS; link++) {
        const uint8_t block[] = {BLOCK, (uint8_t)(link % MOST_INCOMING), 0, (uint8_t)link};
        hear(&transfers, link, (bt_span){block, sizeof block});
        assert_int_equal(bt_transfers_poll(&transfers, 0, &ended), BT_TRANSFER_HAS_ENDED);
        assert_true(ended->link == link && ended->number == block[1]);
        if (link == LINKS) bt_transfers_tidy(&transfers, 0);
        assert_int_equal(ended->data[0], block[3]);

        bt_transfers_lose_link(&transfers, link);
        for (size_t i = 1; i < MOST_INCOMING; i++) {
            assert_int_equal(bt_transfers_poll(&transfers, 0, &ended), BT_TRANSFER_HAS_ENDED);
            assert_true(ended->link == link && ended->state == BATON_TRANSFER_LOST);
        }
        assert_int_equal(bt_transfers_poll(&transfers, 0, &ended), BT_TRANSFER_NO_NEWS);
    }
    bt_transfers_tidy(&transfers, 0);
    assert_int_equal(transfers.all.count + transfers.routed.count, 0);
    bt_transfers_free(&transfers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_accepted_transfer_is_lost_when_its_link_brings_no_block),
        cmocka_unit_test(among_all_the_offers_that_a_crowd_can_leave_each_message_finds_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
