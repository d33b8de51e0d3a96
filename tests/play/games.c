#include "games.h"

party *arena_party(network conditions) {
    party *all = party_empty(conditions);
    all->arena = arena_open(all->market.schema, conditions.seed);
    all->market.still = true;
    return all;
}

party *runners(size_t players, network conditions) {
    party *all = arena_party(conditions);
    all->arena->runners = true;
    party_fill(all, players);
    return all;
}

static bool all_are_in_the_match(party *all) {
    for (const peer *each = all->peers; each < all->peers + all->count; each++) {
        if (is_live(each) && match_of(each->session).tick == 0) return false;
    }
    return true;
}

void begin_match(party *all) {
    assert_ok(baton_start_match(host_of(all)->session));
    run_until(all, all_are_in_the_match(all), 3000);
}

party *fighters(size_t players, network conditions) {
    party *all = arena_party(conditions);
    all->arena->fighters = true;
    party_fill(all, players);
    begin_match(all);
    return all;
}

baton_entity runner_of(const peer *on, const peer *whose) {
    return owned_by(on->session, on->party->arena->runner, player_of(whose));
}

baton_entity fighter_of(const peer *on, const peer *whose) {
    return owned_by(on->session, on->party->arena->fighter, player_of(whose));
}

double x_of(const peer *on, baton_entity runner) {
    baton_vec2 at;
    assert_ok(baton_get_vec2(world_of(on), runner, on->party->arena->runner_at, &at));
    return at.x;
}

baton_prediction_status prediction_of(const peer *on, const peer *whose) {
    baton_prediction_status status = {.size = sizeof status};
    assert_ok(baton_get_prediction_status(on->session, player_of(whose), &status));
    return status;
}

void come_to_rest(party *all) {
    all->arena->scripted = true;
    for (const peer *each = all->peers; each < all->peers + all->count; each++) {
        if (is_live(each)) assert_ok(baton_clear_input(each->session, 1));
    }
    run_for_ms(all, 2000);
}

void assert_match_goes_on(party *all, uint64_t ms) {
    uint64_t before[PARTY_MAX] = {0};
    size_t comparisons = all->arena->comparisons;
    size_t live = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (is_live(&all->peers[i])) before[i] = match_of(all->peers[i].session).confirmed_tick;
    }
    run_for_ms(all, ms);
    uint64_t least = ms * 60 / 1000 * 8 / 10;
    for (size_t i = 0; i < all->count; i++) {
        if (!is_live(&all->peers[i])) continue;
        baton_match_status status = match_of(all->peers[i].session);
        assert_true(status.running);
        assert_in_range(status.confirmed_tick, before[i] + least, UINT32_MAX);
        live++;
    }
    assert_in_range(all->arena->comparisons - comparisons, (live - 1) * least / 2, UINT32_MAX);
}
