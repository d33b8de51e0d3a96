/* Memory: any one allocation may be refused, steady play needs none, and nor does an unused mode.
 */
#include "games.h"

#include "support/counting_allocator.h"

/* The games take success for granted, so their own allocations are neither counted nor refused. */
static bool play_unhindered(peer *self, const baton_event *event) {
    counting_allocator *memory = self->config.allocator->context;
    counting_allocator before = *memory;
    memory->refuse_at = 0;
    market_play(&self->party->market, self->session, event);
    arena_play(self->party->arena, self->played, self->session, event);
    memory->calls = before.calls;
    memory->refuse_at = before.refuse_at;
    return true;
}

static party *gather(counting_allocator *memories) {
    party *all = arena_party((network){1, 1, 0});
    all->arena->runners = all->arena->fighters = true;
    for (size_t i = 0; i < 2; i++) {
        peer *added = party_add(all);
        counting_allocator_start(&memories[i]);
        added->config.allocator = &memories[i].allocator;
        added->hook = play_unhindered;
        if (i) join(added, all->peers);
        if (!i) host(added);
    }
    run_until(all, is_playing(&all->peers[1]), 1000);
    return all;
}

/* Returns whether either machine came to that allocation. */
static bool tell_story(size_t refuse_after) {
    counting_allocator memories[2];
    party *all = gather(memories);
    all->arena->may_differ = true;
    assert_ok(baton_start_recording(all->peers[1].session, NULL));
    for (size_t i = 0; i < 2; i++) memories[i].refuse_at = memories[i].calls + refuse_after;
    assert_ok(baton_start_match(all->peers->session));
    run_for_ms(all, 400);
    bool reached = false;
    for (size_t i = 0; i < 2; i++) {
        reached = reached || memories[i].calls >= memories[i].refuse_at;
        memories[i].refuse_at = 0;
    }
    run_until(all, match_of(all->peers->session).checked_tick >= 60, 6000);
    assert_true(match_of(all->peers[1].session).playing);
    party_destroy(all);
    assert_int_equal(memories[0].live + memories[1].live, 0);
    return reached;
}

TEST(a_match_gets_over_a_refused_allocation) {
    size_t refuse_after = 1;
    while (tell_story(refuse_after)) refuse_after += 1 + refuse_after / 16;
    assert_true(refuse_after > 50);
}

TEST(steady_play_allocates_nothing) {
    counting_allocator memories[2];
    party *all = gather(memories);
    begin_match(all);
    all->arena->scripted = true;
    for (int round = 0; round < 2; round++) {
        size_t calls = memories[0].calls + memories[1].calls;
        for (int i = 0; i < 60; i++) {
            steer(all->arena, all->peers[i % 2].session, 1, i % 3 - 1, false);
            run_for_ms(all, 100);
        }
        if (round) assert_int_equal(memories[0].calls + memories[1].calls, calls);
    }
    party_destroy(all);
}

static uint64_t bytes_sent(bool with_play) {
    party *all = party_of(3, rough(2));
    for (size_t i = 0; with_play && i < 3; i++)
        assert_ok(baton_attach_play(all->peers[i].session, NULL));
    run_for_ms(all, 2000);
    baton_sim_counters counters = {.size = sizeof counters};
    assert_ok(baton_sim_get_counters(all->sim, &counters));
    party_destroy(all);
    return counters.bytes_sent;
}

TEST(modes_that_are_not_used_send_nothing) {
    assert_int_equal(bytes_sent(true), bytes_sent(false));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_match_gets_over_a_refused_allocation),
        cmocka_unit_test(steady_play_allocates_nothing),
        cmocka_unit_test(modes_that_are_not_used_send_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
