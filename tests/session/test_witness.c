/* The relay's witness by itself: its vote, and who holds the code. */
#include "dynasty.h"
#include "relay/witness.h"

#include <baton/sim.h>

enum {
    SECOND_US = 1000000,
    LAST_TWO = 0x18, /* Who make a majority of five with the claimant. */
    STRANGER = 9
};

typedef struct lobby {
    baton_allocator allocator;
    baton_sim *sim;
    baton_transport *transport;
    bt_witness witness;
    bt_proof host, offered; /* The first is the first host's. */
    bt_writer message, reply;
    bt_reader answer;
    uint64_t now_us, pulsed_us;
} lobby;

static bt_writer *compose(lobby *self) {
    bt_writer_reset(&self->message);
    return &self->message;
}

static bt_hearing hearing_of(lobby *self, const bt_key *sender) {
    return (bt_hearing){&self->allocator, self->transport, &self->offered,
                        self->now_us,     self->pulsed_us, sender};
}

/* Returns the kind of the answer, or 0. */
static unsigned say(lobby *self, size_t member, bt_witness_kind kind) {
    bt_key key = dynasty_voter(member).key;
    bt_hearing hearing = hearing_of(self, &key);
    bt_reader reader = bt_reader_over(self->message.data, self->message.length);
    bt_writer_reset(&self->reply);
    assert_true(bt_witness_hear(&self->witness, &hearing, kind, &reader, &self->reply));
    self->answer = bt_reader_over(self->reply.data, self->reply.length);
    return bt_read_u8(&self->answer);
}

static bool claim(lobby *self, size_t member, const bt_proof *proof) {
    bt_key key = dynasty_voter(member).key;
    bt_hearing hearing = hearing_of(self, &key);
    dynasty_free(&self->offered);
    self->offered = dynasty_copy(proof, BT_MAX_DEEDS);
    return bt_witness_claim(&self->witness, &hearing);
}

static bt_testimony report(lobby *self, size_t member, const bt_line *line) {
    bt_write_report(compose(self),
                    &(bt_report){line->side, line->term, SECOND_US / 2, SECOND_US, 10 * SECOND_US});
    assert_int_equal(say(self, member, BT_WITNESS_REPORT), BT_WITNESS_TESTIMONY);
    return bt_read_testimony(&self->answer);
}

static bt_vote ask(lobby *self, size_t member, const bt_line *line) {
    bt_write_ask(compose(self),
                 &(bt_ask){true, line->revision.round + 1, member + 1, line->side, line->revision});
    if (!say(self, member, BT_WITNESS_ASK)) return (bt_vote){.verdict = BT_VERDICT_NONE};
    bt_key key;
    bt_read_bytes(&self->answer, &key, sizeof key);
    return bt_read_vote(&self->answer);
}

static void publish(lobby *self) {
    dynasty_revise(&self->host);
    assert_true(claim(self, 0, &self->host));
}

/* Five voters, of whom 1 and 2 are heirs, and a witness that is not in the line. */
static int open_lobby(void **state) {
    static lobby self;
    self = (lobby){.allocator = bt_allocator_or_default(NULL), .now_us = 100 * SECOND_US};
    self.message = bt_writer_growing(&self.allocator);
    self.reply = bt_writer_growing(&self.allocator);
    baton_machine machine;
    assert_ok(baton_sim_create(&(baton_sim_config){.size = sizeof(baton_sim_config)}, &self.sim));
    assert_ok(baton_sim_add_machine(self.sim, &machine));
    assert_ok(baton_sim_open(self.sim, machine, 1, &self.transport));
    self.host = dynasty_found();
    assert_false(claim(&self, STRANGER, &self.host));
    assert_true(claim(&self, 0, &self.host));
    *state = &self;
    return 0;
}

static int close_lobby(void **state) {
    lobby *self = *state;
    bt_witness_free(&self->allocator, &self->witness);
    dynasty_free(&self->host);
    dynasty_free(&self->offered);
    bt_writer_free(&self->message);
    bt_writer_free(&self->reply);
    baton_transport_close(self->transport);
    baton_sim_destroy(self->sim);
    return 0;
}

static void seat(lobby *self, size_t voters) {
    self->host.line.voter_count = voters;
    if (voters == 2) self->host.line.heir_count = 1;
    bt_line_set_witness(&self->host.line, &self->witness.identity.key);
    publish(self);
}

static bt_proof adrift_from(const bt_proof *proof, size_t claimant, uint64_t side) {
    bt_proof copy = dynasty_copy(proof, BT_MAX_DEEDS);
    dynasty_drift(&copy, claimant, side);
    return copy;
}

static void its_vote_and_the_heirs_own_earn_a_deed_once_the_host_is_lost(void **state) {
    lobby *self = *state;
    seat(self, 2);
    const bt_line *line = &self->host.line;
    self->now_us += SECOND_US;
    report(self, 0, line);
    assert_int_equal(ask(self, 1, line).verdict, BT_VERDICT_HOST_ALIVE);
    self->pulsed_us = self->now_us += SECOND_US;
    assert_int_equal(ask(self, 1, line).verdict, BT_VERDICT_HOST_ALIVE);
    self->now_us += SECOND_US / 2;
    assert_false(report(self, STRANGER, line).live);
    assert_int_equal(ask(self, STRANGER, line).verdict, BT_VERDICT_NONE);

    bt_vote vote = ask(self, 1, line);
    bt_identity heir = dynasty_identity(1);
    bt_deed deed = {.base = *line, .claimant = 1, .side = line->side, .round = 2};
    bt_deed_sign(&deed, &heir);
    assert_false(bt_deed_is_earned(&deed));
    assert_true(bt_deed_add_vote(&deed, BT_WITNESS_RANK, &vote.signature));
    assert_true(bt_deed_is_earned(&deed));
    deed.base.witness.bytes[0] ^= 1;
    assert_false(bt_deed_is_earned(&deed));
}

static void it_votes_once_a_round_and_then_tells_the_old_host_so(void **state) {
    lobby *self = *state;
    seat(self, 4);
    self->now_us += SECOND_US;
    assert_int_equal(ask(self, 1, &self->host.line).verdict, BT_VERDICT_GRANTED);
    assert_int_equal(ask(self, 2, &self->host.line).verdict, BT_VERDICT_PROMISED);
    bt_testimony seated = report(self, 0, &self->host.line);
    assert_int_equal(seated.promised_round, 2);

    bt_line_set_witness(&self->host.line, NULL);
    publish(self);
    bt_testimony freed = report(self, 0, &self->host.line);
    assert_int_equal(freed.promised_round, 1);
    assert_false(bt_key_equal(&freed.witness, &seated.witness));
}

static void a_refusal_carries_the_newer_line_only_to_one_who_is_in_it(void **state) {
    lobby *self = *state;
    bt_line old = self->host.line;
    seat(self, 2);
    assert_int_equal(ask(self, 2, &old).verdict, BT_VERDICT_STALE);
    assert_true(bt_reader_done(&self->answer));
    assert_int_equal(ask(self, 1, &old).verdict, BT_VERDICT_STALE);
    bt_read_proof(&self->answer, &self->allocator, &self->offered);
    assert_true(bt_reader_done(&self->answer));
    assert_int_equal(self->offered.line.revision.count, 2);
}

static void the_code_goes_to_a_winner_and_to_no_pretender(void **state) {
    lobby *self = *state;
    bt_proof claims[] = {dynasty_found(), dynasty_found(), dynasty_found()};
    self->now_us += 60 * SECOND_US;
    dynasty_elect(&claims[0], 1, 0x10);
    assert_false(claim(self, 1, &claims[0]));
    claims[1].line.voters[0] = dynasty_voter(STRANGER);
    dynasty_revise(&claims[1]);
    assert_false(claim(self, STRANGER, &claims[1]));

    dynasty_elect(&claims[2], 1, LAST_TWO);
    assert_false(claim(self, STRANGER, &claims[2]));
    assert_true(claim(self, 1, &claims[2]));
    dynasty_revise(&self->host);
    assert_false(claim(self, 0, &self->host));
    for (size_t i = 0; i < 3; i++) dynasty_free(&claims[i]);
}

static void a_side_adrift_has_the_code_only_while_the_majority_is_silent(void **state) {
    lobby *self = *state;
    seat(self, 4);
    bt_proof adrift = adrift_from(&self->host, 1, 7);
    assert_false(claim(self, 1, &adrift));
    self->now_us += SECOND_US;
    assert_true(claim(self, 1, &adrift));
    assert_false(bt_line_has_witness(&self->host.line, &self->witness.identity.key));

    adrift.line.lineage = adrift.line.side;
    dynasty_revise(&adrift);
    assert_true(claim(self, 1, &adrift));
    assert_true(claim(self, 0, &self->host));
    assert_false(claim(self, 1, &adrift));
    dynasty_free(&adrift);
}

static void a_host_takes_its_code_adrift_and_keeps_it_while_it_reports(void **state) {
    lobby *self = *state;
    bt_proof sides[] = {adrift_from(&self->host, 0, 7), adrift_from(&self->host, 1, 8)};
    sides[0].line.term = self->host.line.term;
    dynasty_revise(&sides[0]);
    assert_true(claim(self, 0, &sides[0]));
    claim(self, 0, &self->host);
    assert_int_equal(report(self, 0, &sides[0].line).side, 7);
    assert_false(claim(self, 1, &sides[1]));
    self->now_us += 2 * SECOND_US;
    assert_true(claim(self, 1, &sides[1]));
    for (size_t i = 0; i < 2; i++) dynasty_free(&sides[i]);
}

static void a_dropped_heir_waits_until_members_would_give_up_on_the_host(void **state) {
    lobby *self = *state;
    bt_proof adrift = adrift_from(&self->host, 2, 7);
    seat(self, 2);
    self->now_us += 9 * SECOND_US;
    assert_false(claim(self, 2, &adrift));
    self->now_us += SECOND_US;
    assert_true(claim(self, 2, &adrift));
    dynasty_free(&adrift);
}

static void it_keeps_few_deeds_of_a_long_chain(void **state) {
    lobby *self = *state;
    for (size_t i = 1; i <= 2 * BT_WITNESS_DEEDS; i++) {
        dynasty_elect(&self->host, 1, LAST_TWO);
        assert_true(claim(self, i % 2, &self->host));
    }
    assert_int_equal(self->witness.proof.deeds.count, BT_WITNESS_DEEDS);
}

#define IN_A_LOBBY(test) cmocka_unit_test_setup_teardown(test, open_lobby, close_lobby)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_LOBBY(its_vote_and_the_heirs_own_earn_a_deed_once_the_host_is_lost),
        IN_A_LOBBY(it_votes_once_a_round_and_then_tells_the_old_host_so),
        IN_A_LOBBY(a_refusal_carries_the_newer_line_only_to_one_who_is_in_it),
        IN_A_LOBBY(the_code_goes_to_a_winner_and_to_no_pretender),
        IN_A_LOBBY(a_side_adrift_has_the_code_only_while_the_majority_is_silent),
        IN_A_LOBBY(a_host_takes_its_code_adrift_and_keeps_it_while_it_reports),
        IN_A_LOBBY(a_dropped_heir_waits_until_members_would_give_up_on_the_host),
        IN_A_LOBBY(it_keeps_few_deeds_of_a_long_chain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
