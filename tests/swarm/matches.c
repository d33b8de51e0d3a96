#include "matches.h"

#include "faults.h"

#include <stdio.h>

void matches_open(swarm *self, uint64_t seed) {
    arena *game = self->all->arena = arena_open(self->all->market.schema, seed);
    game->runners = game->fighters = true;
    game->config.input_delay = (uint32_t)(seed / 4 % 3);
}

void matches_on_event(const swarm *self, const peer *member, const baton_event *event) {
    arena *game = self->all->arena;
    if (!game) return;
    game->split = game->split || event->kind == BATON_EVENT_ADRIFT || self->apart || self->wiped;
    if (event->kind == BATON_EVENT_CREATED) assert_ok(baton_start_match(member->session));
}

void matches_meddle(swarm *self, const peer *leader) {
    const arena *game = self->all->arena;
    if (!game || !leader->played->attached) return;
    baton_world *world = world_of(leader);
    baton_entity runner = baton_next(world, game->runner, 0);
    if (baton_start_match(leader->session) != BATON_OK && one_in(self, 8))
        assert_ok(baton_end_match(leader->session));
    if (one_in(self, 2)) assert_ok(baton_spawn(world, game->spark, 0, NULL));
    if (runner && one_in(self, 3))
        (void)baton_set_owner(world, runner, player_of(pick_running(self, false)));
}

void matches_rest(const swarm *self) {
    if (self->all->arena) self->all->arena->scripted = true;
}

static bool is_level(const peer *member, const peer *leader) {
    const arena *game = member->party->arena;
    baton_match_status ours = match_of(member->session);
    baton_match_status theirs = match_of(leader->session);
    if (member->party->traced) {
        printf("%s: match %u at %d of %d, stalled %u, with %u players and %zu fighters\n",
               member->name, ours.running, (int)ours.confirmed_tick, (int)ours.tick, ours.stalled,
               ours.player_count, baton_count(world_of(member), game->fighter));
    }
    if (ours.running != theirs.running) return false;
    if (ours.running && ours.confirmed_tick + 60 < theirs.tick) return false;
    baton_world *world = world_of(member);
    for (baton_entity each = 0; (each = baton_next(world, game->runner, each));) {
        if (!baton_exists(world_of(leader), each) ||
            int_of(member->session, each, game->runner_steps) !=
                int_of(leader->session, each, game->runner_steps)) {
            return false;
        }
    }
    return baton_count(world, game->fighter) == baton_count(world_of(leader), game->fighter);
}

bool matches_are_level(const swarm *self) {
    party *all = self->all;
    bool level = true;
    for (const peer *each = all->peers; all->arena && each < all->peers + all->count; each++) {
        if (!is_live(each) || !each->played->attached) continue;
        assert_ok(baton_clear_input(each->session, 1));
        for (const peer *leader = all->peers; leader < all->peers + all->count; leader++) {
            bool follows = is_live(leader) && baton_is_host(leader->session) &&
                           status_of(leader).term == status_of(each).term;
            level = (!follows || is_level(each, leader)) && level;
        }
    }
    return level;
}
