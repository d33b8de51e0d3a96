/* Faults aim at hosts and heirs, and come in bursts, so that one often lands in the middle of the
 * takeover or line change that another began. */
#include "faults.h"

#include "bans.h"
#include "relayed.h"
#include "session/lobbies.h"

#include <stdio.h>

static void note(const swarm *self, const peer *victim, const char *what) {
    if (self->all->traced)
        printf("%8.3f %s: FAULT %s\n", (double)now_ms(self->all) / 1e3, victim->name, what);
}

static bool is_running(const peer *each) {
    return is_live(each) && baton_sim_is_running(each->party->sim, each->machine);
}

peer *pick_running(swarm *self, bool host) {
    party *all = self->all;
    size_t first = (size_t)baton_random_below(&self->random, all->count);
    for (size_t i = 0; i < all->count; i++) {
        peer *each = &all->peers[(first + i) % all->count];
        if (is_running(each) && (!host || baton_is_host(each->session))) return each;
    }
    return NULL;
}

static peer *pick_victim(swarm *self) {
    uint64_t aim = between(self, 0, 9);
    peer *victim = NULL;
    if (aim < 4) victim = pick_running(self, true);
    if (aim >= 4 && aim < 7) victim = heir_of(self->all, aim == 6);
    return victim && is_running(victim) ? victim : pick_running(self, false);
}

/* Most fall near one of the session's thresholds. */
static uint64_t duration_ms(swarm *self) {
    if (one_in(self, 12)) return between(self, 4000, 14000);
    return one_in(self, 2) ? between(self, 800, 1800) : between(self, 100, 4000);
}

static void do_crash(swarm *self, peer *victim) {
    (void)self;
    crash(victim);
}

static void do_leave(swarm *self, peer *victim) {
    (void)self;
    assert_ok(baton_leave(victim->session));
}

static void do_pause(swarm *self, peer *victim) {
    assert_ok(baton_sim_pause(self->all->sim, victim->machine));
    self->resume_ms[victim - self->all->peers] = now_ms(self->all) + duration_ms(self);
}

/* A hitch, or a declared load during which the game may or may not keep calling Baton. */
static void do_stall(swarm *self, peer *victim) {
    bool declared = one_in(self, 2) && baton_begin_load(victim->session) == BATON_OK;
    if (!declared || one_in(self, 2)) assert_ok(baton_sim_stall(self->all->sim, victim->machine));
    self->resume_ms[victim - self->all->peers] = now_ms(self->all) + duration_ms(self);
}

static void do_partition(swarm *self, peer *victim) {
    baton_machine side[PARTY_MAX + 1] = {victim->machine};
    size_t count = 1;
    for (peer *each = self->all->peers; each < self->all->peers + self->all->count; each++) {
        if (each == victim || !one_in(self, 3)) continue;
        side[count++] = each->machine;
        note(self, each, "is on that side too");
    }
    if (self->all->relay && one_in(self, 3)) {
        side[count++] = self->all->relay_machine;
        note(self, victim, "has the relay on its side");
    }
    assert_ok(baton_sim_partition(self->all->sim, side, count));
    self->heal_ms = now_ms(self->all) + duration_ms(self);
}

static void cut(swarm *self, const peer *victim, baton_machine far) {
    uint64_t ways = between(self, 1, 3);
    if (ways & 1) note(self, victim, "cannot send");
    if (ways & 2) note(self, victim, "cannot hear");
    if (ways & 1) assert_ok(baton_sim_cut(self->all->sim, victim->machine, far));
    if (ways & 2) assert_ok(baton_sim_cut(self->all->sim, far, victim->machine));
    self->heal_ms = now_ms(self->all) + duration_ms(self);
}

static void do_cut(swarm *self, peer *victim) {
    const peer *other = one_in(self, 2) ? pick_victim(self) : NULL;
    baton_machine far = other && other != victim ? other->machine : BATON_ANY_MACHINE;
    if (far) note(self, other, "is the far end");
    cut(self, victim, far);
}

/* A machine that is down comes back, or else a new one comes, by way of any member. */
static void do_join(swarm *self, peer *victim) {
    party *all = self->all;
    peer *joiner = NULL;
    for (peer *each = all->peers; each < all->peers + all->count; each++) {
        if (!is_live(each) && (!joiner || one_in(self, 2))) joiner = each;
    }
    if (!joiner && all->count < SWARM_MAX_MACHINES) joiner = relayed_add_machine(self);
    if (joiner) relayed_join(self, joiner, victim);
}

static void do_restart(swarm *self, peer *victim) {
    crash(victim);
    const peer *other = pick_running(self, false);
    if (other) relayed_join(self, victim, other);
}

static void do_hand_over(swarm *self, peer *victim) {
    const peer *leader = pick_running(self, true);
    if (leader)
        (void)baton_hand_over(leader->session, victim == leader ? 0 : player_of(victim), NULL);
    if (one_in(self, 3)) (void)baton_reclaim(victim->session, NULL);
}

static void do_kick(swarm *self, peer *victim) {
    const peer *leader = pick_running(self, true);
    if (leader && one_in(self, 3)) bans_impose(self, leader, victim);
    if (leader) (void)baton_kick(leader->session, player_of(victim), "by the swarm");
}

static void do_readdress(swarm *self, peer *victim) {
    assert_ok(baton_sim_change_address(self->all->sim, victim->machine));
    self->readdressed = true;
}

static void do_cut_from_relay(swarm *self, peer *victim) {
    cut(self, victim, self->all->relay_machine);
}

static void do_crash_relay(swarm *self, peer *victim) {
    (void)victim;
    if (self->all->relay) crash_relay(self->all);
    self->relay_back_ms = now_ms(self->all) + (one_in(self, 2) ? 1 : duration_ms(self));
}

static void do_pause_relay(swarm *self, peer *victim) {
    (void)victim;
    if (self->all->relay) assert_ok(baton_sim_pause(self->all->sim, self->all->relay_machine));
    self->relay_back_ms = now_ms(self->all) + duration_ms(self);
}

/* The last few need a relay. */
static const struct {
    const char *name;
    void (*strike)(swarm *self, peer *victim);
} faults[] = {{"crash", do_crash},
              {"crash", do_crash},
              {"leave", do_leave},
              {"pause", do_pause},
              {"pause", do_pause},
              {"stall", do_stall},
              {"partition", do_partition},
              {"partition", do_partition},
              {"cut", do_cut},
              {"cut", do_cut},
              {"dialled", do_join},
              {"dialled", do_join},
              {"restart", do_restart},
              {"hand over", do_hand_over},
              {"kick", do_kick},
              {"new address", do_readdress},
              {"cut from the relay", do_cut_from_relay},
              {"the relay crashes", do_crash_relay},
              {"the relay crashes", do_crash_relay},
              {"the relay pauses", do_pause_relay}};

enum {
    KINDS = sizeof faults / sizeof *faults,
    RELAY_KINDS = 4
};

void faults_choose(swarm *self) {
    unsigned kinds = self->all->relay ? KINDS : KINDS - RELAY_KINDS;
    self->kinds_of_fault = (unsigned)between(self, 1, (1U << kinds) - 1);
}

static void end_due_faults(swarm *self, uint64_t due_ms) {
    party *all = self->all;
    for (size_t i = 0; i < all->count; i++) {
        if (!self->resume_ms[i] || self->resume_ms[i] > due_ms) continue;
        self->resume_ms[i] = 0;
        note(self, &all->peers[i], "is over");
        if (!all->peers[i].session) continue;
        assert_ok(baton_sim_resume(all->sim, all->peers[i].machine));
        (void)baton_end_load(all->peers[i].session);
    }
    if (self->relay_back_ms && self->relay_back_ms <= due_ms) {
        self->relay_back_ms = 0;
        note(self, all->peers, "the relay is back");
        if (all->relay) {
            assert_ok(baton_sim_resume(all->sim, all->relay_machine));
        } else {
            start_relay(all);
        }
    }
    if (self->heal_ms && self->heal_ms <= due_ms) {
        self->heal_ms = 0;
        note(self, all->peers, "the network heals");
        baton_sim_heal(all->sim);
    }
}

void faults_step(swarm *self) {
    uint64_t now = now_ms(self->all);
    end_due_faults(self, now);
    if (now < self->next_fault_ms) return;
    self->next_fault_ms =
        now + (one_in(self, 3) ? between(self, 0, 400) : between(self, 700, 2200));

    size_t kind;
    do {
        kind = (size_t)baton_random_below(&self->random, KINDS);
    } while (!(self->kinds_of_fault >> kind & 1));
    peer *victim = pick_victim(self);
    if (!victim) return;
    note(self, victim, faults[kind].name);
    faults[kind].strike(self, victim);
}

void faults_end(swarm *self) {
    /* A party that has no need of its relay may have to do without for good. */
    if (!self->all->relay && !self->behind_routers && one_in(self, 2)) self->relay_back_ms = 0;
    end_due_faults(self, UINT64_MAX);
}
