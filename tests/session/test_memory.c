/* Memory: any one allocation may be refused, and steady play needs none. */
#include "lobbies.h"
#include "support/counting_allocator.h"

/* The call may fail once, for lack of memory, and must then have changed nothing. */
#define assert_ok_on_retry(call)                                                                   \
    do {                                                                                           \
        baton_result first = (call);                                                               \
        assert_ok(first == BATON_ERROR_MEMORY ? (call) : first);                                   \
    } while (0)

static counting_allocator *memory_of(const peer *self) {
    return self->config.allocator->context;
}

/* The market takes success for granted, so its own allocations are neither counted nor refused. */
static bool play_unhindered(peer *self, const baton_event *event) {
    counting_allocator *memory = memory_of(self);
    counting_allocator before = *memory;
    memory->refuse_at = 0;
    if (event->kind == BATON_EVENT_REQUEST) {
        int64_t score;
        baton_field field = self->party->market.score;
        assert_ok(baton_get_int(world_of(self), BATON_SHARED, field, &score));
        assert_ok(baton_set_int(world_of(self), BATON_SHARED, field, score + 1));
    } else {
        market_play(&self->party->market, self->session, event);
    }
    memory->calls = before.calls;
    memory->refuse_at = before.refuse_at;
    return true;
}

static void start(party *all, counting_allocator *memory, size_t refuse_at) {
    counting_allocator_start(memory);
    memory->refuse_at = refuse_at;
    char address[BATON_ADDRESS_TEXT_BYTES];
    peer *self = party_add(all);
    self->hook = play_unhindered;
    self->config.allocator = &memory->allocator;
    assert_ok(baton_sim_open(all->sim, self->machine, PARTY_PORT, &self->transport));
    self->config.transport = self->transport;
    baton_sim_address_text(all->sim, all->peers[0].machine, PARTY_PORT, address, sizeof address);
    self->lobby = (baton_lobby_config){sizeof self->lobby, .relay = all->relay_address};
    if (all->relay) self->config.lobby = &self->lobby;
    const char *way = all->relay ? baton_lobby_invite(all->peers[0].session) : address;
    assert_ok_on_retry(all->count == 1 ? baton_host(&self->config, &self->session)
                                       : baton_join(&self->config, way, &self->session));
}

/* Each machine is refused its allocation of that number. Returns the most that any asked for. The
 * network is quick, to save time. */
static size_t tell_story(size_t refuse_at) {
    counting_allocator memories[3];
    party *all = party_empty((network){1, 1, 0});
    all->rules.hold_ms = 150;
    all->rules.takeover_ms = 200;
    for (size_t i = 0; i < 3; i++) start(all, &memories[i], refuse_at);
    run_until(all, is_in_order(all), 12000);
    run_for_ms(all, 100);

    peer *asker = &all->peers[2];
    assert_ok_on_retry(baton_request(asker->session, "score", NULL, 0, NULL));
    assert_ok_on_retry(baton_message(host_of(all)->session, 0, "news", NULL, 0));
    assert_ok_on_retry(baton_set_timer(host_of(all)->session, "fuse", 1));
    assert_ok(baton_travel(host_of(all)->session, "harbour"));
    run_until(all, asker->events[BATON_EVENT_REPLY] == 1 && is_in_order(all), 12000);
    /* Refusals that cut off both members at once bring a takeover, which loses the travel. */
    if (host_of(all) != &all->peers[0]) assert_ok(baton_travel(host_of(all)->session, "harbour"));
    run_until(all, *baton_scene(asker->session), 12000);
    /* Both heirs may just have lost their mirrors, which the host's line does not show yet. */
    run_until(all, is_in_order(all) && status_of(asker).is_heir, 12000);
    assert_ok_on_retry(baton_request(asker->session, "score", NULL, 0, NULL));
    crash(&all->peers[0]);
    run_until(all, asker->events[BATON_EVENT_REPLY] == 2 && is_in_order(all), 12000);
    assert_views_agree(all);

    int64_t score;
    assert_ok(baton_get_int(world_of(asker), BATON_SHARED, all->market.score, &score));
    assert_int_equal(score, 2);
    party_destroy(all);
    size_t most = 0;
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(memories[i].live, 0);
        if (memories[i].calls > most) most = memories[i].calls;
    }
    return most;
}

TEST(a_session_gets_over_the_refusal_of_any_one_allocation) {
    size_t refuse_at = 1;
    while (tell_story(refuse_at) >= refuse_at) refuse_at++;
    assert_true(refuse_at > 100);
}

static void play_steadily(party *all, uint64_t ms) {
    baton_world *world = world_of(host_of(all));
    baton_entity cart = baton_next(world, all->market.cart, 0);
    for (uint64_t until_ms = now_ms(all) + ms; now_ms(all) < until_ms; run_for_ms(all, 16)) {
        int64_t now = (int64_t)now_ms(all);
        assert_ok(baton_set_int(world, cart, all->market.cart_position, now));
        assert_ok(baton_set_int(world, BATON_SHARED, all->market.shadow, now));
        for (const peer *each = all->peers; each < all->peers + all->count; each++) {
            if (!is_live(each)) continue;
            baton_entity own = avatar_of(&all->market, each->session, player_of(each));
            assert_ok(baton_set_int(world_of(each), own, all->market.avatar_gaze, now));
        }
    }
}

TEST(a_steady_tick_allocates_nothing_under_any_host) {
    counting_allocator memory;
    counting_allocator_start(&memory);
    party *all = party_empty((network){2, 50, 0});
    all->rules.allocator = &memory.allocator;
    all->market.still = true;
    party_fill(all, 5);
    for (size_t hosts = 0; hosts < 2; hosts++) {
        play_steadily(all, 12000);
        size_t calls = memory.calls;
        play_steadily(all, 10000);
        assert_int_equal(memory.calls, calls);
        crash(host_of(all));
        run_until(all, is_in_order(all), 5000);
    }
    party_destroy(all);
    assert_int_equal(memory.live, 0);
}

/* Both are refused the allocation of that number. Tells how many the joiner had asked for when it
 * was made, and when it had the host's proof: the rest is as in any session. */
static void join_by_code(size_t refuse_at, size_t *made, size_t *reached) {
    counting_allocator memories[2];
    party *all = party_empty((network){1, 1, 0});
    const peer *guest = &all->peers[1];
    start_relay(all);
    start(all, &memories[0], refuse_at);
    run_until(all, baton_lobby_invite(all->peers[0].session), 12000);
    start(all, &memories[1], refuse_at);
    *made = memories[1].calls;
    run_until(all, guest->over || status_of(guest).session_id, 12000);
    *reached = memories[1].calls;
    run_until(all, guest->over || baton_route_to(guest->session, 0) == BATON_ROUTE_DIRECT, 12000);
    if (guest->over) assert_contains(guest->last_reason, "memory");
    party_destroy(all);
    assert_int_equal(memories[0].live + memories[1].live, 0);
}

TEST(a_join_by_code_gets_over_any_one_refusal_or_says_that_memory_ran_out) {
    size_t made;
    size_t reached;
    size_t ignored;
    join_by_code(0, &made, &reached);
    for (size_t at = made; at <= reached; at++) join_by_code(at, &ignored, &ignored);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_session_gets_over_the_refusal_of_any_one_allocation),
        cmocka_unit_test(a_steady_tick_allocates_nothing_under_any_host),
        cmocka_unit_test(a_join_by_code_gets_over_any_one_refusal_or_says_that_memory_ran_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
