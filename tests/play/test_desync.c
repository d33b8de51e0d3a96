/* Faults planted in a match's steps, and what the referee and the audit say of them. */
#include "games.h"

enum {
    FAULTY_TICK = 100
};

static bool slip(peer *self, const baton_event *event) {
    const arena *game = self->party->arena;
    if (event->kind == BATON_EVENT_STEP && event->type == game->tally &&
        event->number == FAULTY_TICK) {
        baton_entity fighter = baton_next(world_of(self), game->fighter, 0);
        assert_ok(baton_set_int(world_of(self), fighter, game->fighter_health, 777));
    }
    return false;
}

static void assert_is_put_right(party *all) {
    run_for_ms(all, 1500);
    for (peer *each = all->peers; each < all->peers + all->count; each++)
        each->played->compared_tick = match_of(each->session).tick;
    all->arena->may_differ = false;
    assert_match_goes_on(all, 2000);
}

TEST(a_desync_is_traced_to_its_machine_its_tick_and_its_field) {
    for (size_t culprit = 0; culprit < 3; culprit++) {
        party *all = fighters(3, (network){culprit, 40, 0.05});
        all->arena->may_differ = true;
        all->peers[culprit].hook = slip;
        const arena_view *witness = all->peers[(culprit + 1) % 3].played;
        run_until(all, witness->blamed == player_of(&all->peers[culprit]), 5000);
        assert_int_equal(witness->blamed_tick, FAULTY_TICK);
        assert_contains(witness->verdict, "Fighter.health");
        assert_contains(witness->verdict, "777");
        assert_is_put_right(all);
        party_destroy(all);
    }
}

static bool read_a_global(peer *self, const baton_event *event) {
    int64_t *calls = self->party->context;
    if (event->kind == BATON_EVENT_STEP && event->type == self->party->arena->fighter) {
        assert_ok(baton_set_int(world_of(self), event->entity, self->party->arena->fighter_health,
                                ++*calls));
    }
    return false;
}

static bool read_the_score(peer *self, const baton_event *event) {
    const party *all = self->party;
    if (event->kind == BATON_EVENT_TICK)
        assert_ok(
            baton_set_int(world_of(self), BATON_SHARED, all->market.score, (int64_t)event->number));
    if (event->kind == BATON_EVENT_STEP && event->type == all->arena->fighter) {
        assert_ok(baton_set_int(world_of(self), event->entity, all->arena->fighter_health,
                                int_of(self->session, BATON_SHARED, all->market.score)));
    }
    return false;
}

static bool keep_audit(peer *self, const baton_event *event) {
    peer_hook fault = self->party->context ? read_a_global : read_the_score;
    return event->kind == BATON_EVENT_DESYNC || fault(self, event);
}

TEST(the_audit_names_what_a_step_reads_that_is_not_rolled_back) {
    for (int global = 0; global < 2; global++) {
        party *all = fighters(1, rough(5));
        int64_t calls = 0;
        all->context = global ? &calls : NULL;
        all->arena->may_differ = true;
        all->peers->hook = keep_audit;
        run_until(all, all->peers->events[BATON_EVENT_AUDIT] > 0, 600);
        assert_contains(all->peers->played->verdict, "Fighter.health");
        assert_contains(all->peers->played->verdict, global ? "does not hold" : "shared.score");
        party_destroy(all);
    }
}

TEST(the_audit_can_be_turned_off) {
    size_t replays[2];
    for (uint32_t off = 0; off < 2; off++) {
        party *all = arena_party(rough(6));
        all->arena->fighters = all->arena->scripted = true;
        all->arena->config.no_audit = off;
        party_fill(all, 1);
        begin_match(all);
        run_for_ms(all, 2100);
        replays[off] = all->peers->played->replayed_steps;
        party_destroy(all);
    }
    assert_int_equal(replays[0] - replays[1], 4 * 4 * 2);
}

static bool overreach(peer *self, const baton_event *event) {
    if (event->kind != BATON_EVENT_STEP) return false;
    assert_fails(baton_set_int(world_of(self), BATON_SHARED, self->party->market.score, 1),
                 BATON_ERROR_DENIED, "not rolled back");
    assert_fails(baton_spawn(world_of(self), self->party->market.crate, 0, NULL),
                 BATON_ERROR_DENIED, "not rolled back");
    return false;
}

TEST(a_step_changes_only_what_is_rolled_back_even_on_the_host) {
    party *all = fighters(2, rough(7));
    all->peers[0].hook = all->peers[1].hook = overreach;
    assert_match_goes_on(all, 2000);
    party_destroy(all);
}

static bool is_faulty_step(const peer *self, const baton_event *event) {
    return event->kind == BATON_EVENT_STEP && event->type == self->party->arena->tally &&
           event->number == FAULTY_TICK;
}

static baton_entity first_fighter(const peer *self) {
    return baton_next(world_of(self), self->party->arena->fighter, 0);
}

static bool conjure(peer *self, const baton_event *event) {
    if (is_faulty_step(self, event))
        assert_ok(baton_spawn(world_of(self), self->party->arena->fighter, 0, NULL));
    return false;
}

static bool banish(peer *self, const baton_event *event) {
    if (is_faulty_step(self, event)) assert_ok(baton_despawn(world_of(self), first_fighter(self)));
    return false;
}

static bool disown(peer *self, const baton_event *event) {
    if (is_faulty_step(self, event))
        assert_ok(baton_set_owner(world_of(self), first_fighter(self), 0));
    return false;
}

static bool pad_moves(peer *self, const baton_event *event) {
    if (is_faulty_step(self, event)) {
        assert_ok(baton_list_insert(world_of(self), first_fighter(self),
                                    self->party->arena->fighter_moves, 0,
                                    &(baton_value){.kind = BATON_KIND_INT}, 1));
    }
    return false;
}

TEST(a_verdict_tells_an_extra_entity_from_a_missing_one_another_owner_and_a_list) {
    static const struct {
        peer_hook fault;
        const char *words;
    } cases[] = {{conjure, "a Fighter, should not exist"},
                 {banish, "a Fighter, is missing"},
                 {disown, "a Fighter, has another owner"},
                 {pad_moves, "Fighter.moves of entity"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        party *all = fighters(3, (network){i, 40, 0.05});
        all->arena->may_differ = all->arena->scripted = true;
        all->peers[2].hook = cases[i].fault;
        const arena_view *witness = all->peers[1].played;
        run_until(all, witness->blamed == player_of(&all->peers[2]), 5000);
        assert_int_equal(witness->blamed_tick, FAULTY_TICK);
        assert_contains(witness->verdict, cases[i].words);
        assert_is_put_right(all);
        party_destroy(all);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_desync_is_traced_to_its_machine_its_tick_and_its_field),
        cmocka_unit_test(the_audit_names_what_a_step_reads_that_is_not_rolled_back),
        cmocka_unit_test(the_audit_can_be_turned_off),
        cmocka_unit_test(a_step_changes_only_what_is_rolled_back_even_on_the_host),
        cmocka_unit_test(
            a_verdict_tells_an_extra_entity_from_a_missing_one_another_owner_and_a_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
