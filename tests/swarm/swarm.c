/* One seed, from the first host to the last check. */
#include "swarm.h"

#include "faults.h"
#include "interest.h"
#include "matches.h"
#include "promises.h"
#include "rafts.h"
#include "relayed.h"
#include "saves.h"
#include "session/lobbies.h"
#include "timers.h"
#include "transfers.h"

#include <stdlib.h>

enum {
    /* A member that can find no host gives up after 20 s. */
    CONVERGE_MS = 28000
};

static const uint8_t standby_secret[BATON_KEY_BYTES] = {1};

static void choose_network(swarm *self, bool faulty) {
    baton_conditions conditions = {.size = sizeof conditions,
                                   .delay_us = (uint32_t)between(self, 1, 110) * 1000};
    if (faulty) {
        conditions.jitter_us = one_in(self, 2) ? (uint32_t)between(self, 0, 60) * 1000 : 0;
        conditions.loss = (double)between(self, 0, one_in(self, 5) ? 25 : 8) / 100;
        conditions.duplication = one_in(self, 3) ? 0.1 : 0;
        conditions.reordering = one_in(self, 3) ? 0.1 : 0;
        conditions.reordering_us = one_in(self, 4) ? 2000000 : 100000;
    }
    assert_ok(baton_sim_set_conditions(self->all->sim, BATON_ANY_MACHINE, BATON_ANY_MACHINE,
                                       &conditions));
}

static void choose_rules(swarm *self) {
    party *all = self->all;
    all->rules.tick_rate_hz = one_in(self, 16) ? 60 : 10;
    all->frame_us = 1000000 / all->rules.tick_rate_hz / (one_in(self, 4) ? 2 : 1);
    all->rules.heirs = one_in(self, 5) ? 1 : 2;
    all->rules.settle_ms = one_in(self, 4) ? 3000 : 0;
    all->rules.standby_secret = standby_secret;
    all->rules.heir_policy = one_in(self, 5) ? BATON_HEIRS_DEFAULT : BATON_HEIRS_ANY_PLAYER;
    if (one_in(self, 12)) all->rules.heir_policy = BATON_HEIRS_CHOSEN;
    all->rules.gates_ms = 700;
    if (one_in(self, 2)) {
        start_relay(all);
        self->behind_routers = one_in(self, 2);
    }
    faults_choose(self);
}

/* From a stream of its own, so that a seed which gets none of them takes its plain course. */
static void choose_parts(swarm *self, uint64_t seed) {
    baton_random random;
    baton_random_seed(&random, seed + SWARM_PLAIN);
    if (baton_random_below(&random, 2)) interest_open(self);
    if (baton_random_below(&random, 2)) rafts_open(self);
    if (baton_random_below(&random, 2)) saves_open(self);
}

static void gather(swarm *self) {
    party *all = self->all;
    size_t size = one_in(self, 12) ? (size_t)between(self, 6, SWARM_MAX_MACHINES)
                                   : (size_t)between(self, 2, 5);
    for (size_t i = 0; i < size; i++) {
        peer *added = relayed_add_machine(self);
        if (one_in(self, 10)) added->config.kind = BATON_MEMBER_SERVER;
        if (i > 1 && one_in(self, 10)) added->config.kind = BATON_MEMBER_GUEST;
        if (i == 0) {
            relayed_host(self, added);
            promises_after_frame(added);
        } else {
            relayed_join(self, added, all->peers);
            if (one_in(self, 8)) assert_ok(baton_add_gate(added->session, "never passed"));
        }
    }
    /* Now and then the faults begin while the party is still forming. */
    self->next_fault_ms =
        now_ms(all) +
        (one_in(self, 6) ? between(self, 0, 1500) : between(self, 2000, all->relay ? 5000 : 3000));
}

static void choose_heir(swarm *self, const peer *leader) {
    const peer *chosen = pick_running(self, false);
    bool allowed = !one_in(self, 4);
    if (baton_allow_heir(leader->session, player_of(chosen), allowed) == BATON_OK && allowed)
        self->allowed[chosen - self->all->peers] = true;
}

static void work(swarm *self) {
    market *game = &self->all->market;
    const peer *buyer = one_in(self, 2) ? pick_running(self, false) : NULL;
    baton_phase phase = buyer ? status_of(buyer).phase : BATON_PHASE_OVER;
    if (phase == BATON_PHASE_PLAYING || phase == BATON_PHASE_HOLDING) {
        (one_in(self, 6) ? haggle : buy)(game, buyer->session);
    }
    if (buyer && self->ships && one_in(self, 8)) transfers_offer(self, buyer);
    rafts_meddle(self);
    saves_meddle(self);
    const peer *leader = one_in(self, 15) ? pick_running(self, true) : NULL;
    if (!leader) return;
    matches_meddle(self, leader);
    uint64_t choice = between(self, 0, 6);
    if (choice == 0) assert_ok(baton_new_run(leader->session));
    if (choice == 1) assert_ok(baton_travel(leader->session, one_in(self, 2) ? "river" : "camp"));
    if (choice == 2) assert_ok(baton_commit(leader->session, NULL));
    if (choice == 3) timers_set(self, leader);
    if (choice == 4) assert_ok(baton_set_paused(leader->session, one_in(self, 3)));
    if (choice == 5 && one_in(self, 4)) (void)baton_settle(leader->session);
    if (choice == 6) choose_heir(self, leader);
}

static void step(swarm *self, uint64_t ms) {
    for (size_t i = 0; i < self->all->count; i++) self->all->peers[i].hook = promises_on_event;
    promises_note_deaths(self);
    run_for_ms(self->all, ms);
}

/* NULL if nothing is. */
static const char *find_unsettled(swarm *self) {
    const char *found = promises_find_unsettled(self);
    if (found) return found;
    if (!transfers_have_ended(self)) return "a transfer";
    if (!matches_are_level(self)) return "the match";
    return promises_views_agree(self) ? NULL : "a view";
}

static void converge(swarm *self) {
    party *all = self->all;
    faults_end(self);
    saves_mend_disks(self);
    choose_network(self, false);
    self->healed_ms = now_ms(all);
    all->market.still = true;
    matches_rest(self);
    /* Twice running, so that a moment's calm before a last takeover is not taken for the end. */
    for (unsigned calm = 0; calm < 2;) {
        step(self, 300);
        const char *unsettled = find_unsettled(self);
        if (unsettled && now_ms(all) >= self->healed_ms + CONVERGE_MS)
            fail_msg("%s is still unsettled", unsettled);
        calm = unsettled ? 0 : calm + 1;
    }
    promises_note_deaths(self);
    promises_check_outcomes(self);
}

static void count_up(const swarm *self, swarm_tally *tally) {
    const party *all = self->all;
    tally->seeds++;
    tally->takeovers += self->spell_count - 1;
    for (size_t i = 0; i < self->spell_count; i++) tally->witnessed += self->spells[i].witnessed;
    tally->agreed_ticks += all->arena ? all->arena->comparisons : 0;
    tally->withheld += self->withheld;
    tally->joints_seen += self->joints_seen;
    tally->copies_loaded += self->copies_loaded;
    tally->committed += self->committed;
    tally->mixed +=
        all->relay_machine && all->arena && self->interest && self->rafts && self->saves;
    tally->drifts += self->drifted;
    for (size_t i = 0; i < all->count; i++)
        tally->yields += all->peers[i].events[BATON_EVENT_YIELDED];
    for (size_t i = 0; i < all->market.order_count; i++) {
        tally->confirmed += all->market.orders[i].outcome == BATON_OUTCOME_CONFIRMED;
    }
}

void swarm_run(uint64_t seed, swarm_tally *tally) {
    swarm *self = calloc(1, sizeof *self);
    assert_non_null(self);
    bool plain = seed / SWARM_PLAIN == 1;
    if (plain) seed -= SWARM_PLAIN;
    baton_random_seed(&self->random, ~seed);
    party *all = self->all = party_empty((network){.seed = seed});
    self->ships = seed % 4 == 3;
    if (seed % 4 == 1) matches_open(self, seed);
    all->context = self;
    all->after_frame = promises_after_frame;
    choose_network(self, true);
    choose_rules(self);
    if (!plain) choose_parts(self, seed);
    gather(self);

    for (uint64_t until_ms = self->next_fault_ms + between(self, 3000, 11000);
         now_ms(all) < until_ms;) {
        faults_step(self);
        work(self);
        step(self, between(self, 1, 2 * SWARM_STEP_MS));
    }
    converge(self);
    count_up(self, tally);
    party_destroy(all);
    saves_close(self);
    free(self->interest);
    free(self->rafts);
    free(self);
}
