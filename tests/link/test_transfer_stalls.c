/* A receiver does not keep memory for a sender that has stopped. */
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_accepted_transfer_is_lost_when_its_link_brings_no_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
