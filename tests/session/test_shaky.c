/* Links that fall silent for seconds make mistaken takeovers. Those must lose nothing confirmed,
 * and leave the role on a steady link. Set BATON_COUNTS=1 to see what each run came to. */
#include "lobbies.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    PLAY_MS = 120000,
    ORDER_EVERY_MS = 500,
    DELAY_MS = 25,
    MAX_CHANCES = 65536
};

typedef struct recording {
    uint32_t times_ms[MAX_CHANCES];
    size_t count;
} recording;

typedef struct shaky_link {
    recording up, down;
} shaky_link;

/* Which machines are on the shaky link, and whether the party has a relay, which is not. */
enum {
    HOST = 1,
    FIRST_HEIR = 2,
    SECOND_HEIR = 4,
    WITH_RELAY = 8
};

typedef struct evening {
    party *all;
    bool shaky[PARTY_MAX];
    const peer *holder; /* The last to be the only host. */
    size_t takeovers;   /* Spells as host after the first, adrift ones included. */
    size_t moves;       /* Changes of holder. */
    size_t relapses;    /* Moves from a steady link to a shaky one. */
    size_t outcomes[BATON_OUTCOME_UNKNOWN + 1];
} evening;

static void add_chance(recording *link, uint32_t time_ms) {
    assert_true(link->count < MAX_CHANCES);
    link->times_ms[link->count++] = time_ms;
}

static bool read_recording(const char *path, recording *link) {
    FILE *file = fopen(path, "r");
    if (!file) return false;
    for (char line[32]; fgets(line, sizeof line, file);)
        add_chance(link, (uint32_t)strtoul(line, NULL, 10));
    fclose(file);
    return true;
}

/* An LTE link in a moving car, from K. Winstein, A. Sivaraman and H. Balakrishnan (NSDI 2013). */
static shaky_link *recorded_link(void) {
    shaky_link *link = calloc(1, sizeof *link);
    assert_non_null(link);
    if (read_recording(SHARED_DIRECTORY "/links/ATT-LTE-driving-2016.up", &link->up) &&
        read_recording(SHARED_DIRECTORY "/links/ATT-LTE-driving-2016.down", &link->down)) {
        return link;
    }
    free(link);
    print_message("The recorded links are not in ../shared/links.\n");
    skip();
    return NULL;
}

/* 2.4 Mbit/s, with one silence in each equal part of the two minutes. */
static void generate(recording *link, const uint32_t *silences_ms, uint32_t count,
                     baton_random *random) {
    uint32_t part_ms = PLAY_MS / count;
    for (uint32_t part = 0; part < count; part++) {
        uint32_t start_ms = (uint32_t)baton_random_below(random, part_ms - silences_ms[part]);
        for (uint32_t ms = 5; ms <= part_ms; ms += 5) {
            if (ms < start_ms || ms >= start_ms + silences_ms[part])
                add_chance(link, part * part_ms + ms);
        }
    }
}

/* Its silences fall on either side of a hold, a takeover and going adrift. */
static shaky_link *generated_link(void) {
    const uint32_t up_ms[] = {1400, 700, 4200, 1100, 2000, 950, 3100, 1250, 2700, 1600};
    const uint32_t down_ms[] = {1200, 600, 1800};
    shaky_link *link = calloc(1, sizeof *link);
    assert_non_null(link);
    baton_random random;
    baton_random_seed(&random, 1);
    generate(&link->up, up_ms, sizeof up_ms / sizeof *up_ms, &random);
    generate(&link->down, down_ms, sizeof down_ms / sizeof *down_ms, &random);
    return link;
}

static void shake(evening *self, const peer *one, const shaky_link *link) {
    party *all = self->all;
    baton_capacity_trace trace = {.size = sizeof trace,
                                  .times_ms = link->up.times_ms,
                                  .count = link->up.count,
                                  .start_ms =
                                      (uint32_t)baton_random_below(&all->market.random, PLAY_MS)};
    assert_ok(baton_sim_set_uplink(all->sim, one->machine, &trace));
    trace.times_ms = link->down.times_ms;
    trace.count = link->down.count;
    assert_ok(baton_sim_set_downlink(all->sim, one->machine, &trace));
    self->shaky[one - all->peers] = true;
}

static bool is_shaky(const evening *self, const peer *one) {
    return self->shaky[one - self->all->peers];
}

static bool count_takeover(peer *one, const baton_event *event) {
    evening *self = one->party->context;
    if (event->kind == BATON_EVENT_HOST_CHANGED && baton_is_host(one->session)) self->takeovers++;
    return false;
}

static void follow_the_role(evening *self) {
    party *all = self->all;
    const peer *leader = host_of(all);
    if (!leader || leader == self->holder) return;
    self->moves++;
    self->relapses += is_shaky(self, leader) && !is_shaky(self, self->holder);
    self->holder = leader;
}

static void play(evening *self) {
    party *all = self->all;
    for (size_t turn = 0; turn < all->count * PLAY_MS / ORDER_EVERY_MS; turn++) {
        peer *buyer = &all->peers[turn % all->count];
        assert_true(is_live(buyer));
        buy(&all->market, buyer->session);
        run_for_ms(all, ORDER_EVERY_MS / all->count);
        follow_the_role(self);
    }
}

static bool all_are_answered(const market *game) {
    for (size_t number = game->order_count; number-- > 0;) {
        if (game->orders[number].outcome == BATON_OUTCOME_NONE) return false;
    }
    return true;
}

static void calm_down(party *all) {
    for (const peer *each = all->peers; each < all->peers + all->count; each++) {
        assert_ok(baton_sim_set_uplink(all->sim, each->machine, NULL));
        assert_ok(baton_sim_set_downlink(all->sim, each->machine, NULL));
    }
    run_until(all, is_in_order(all) && all_are_answered(&all->market), 10000);
    assert_views_agree(all);
}

static void audit(evening *self) {
    const market *game = &self->all->market;
    baton_session *leader = host_of(self->all)->session;
    for (size_t number = 0; number < game->order_count; number++) {
        baton_outcome outcome = game->orders[number].outcome;
        int64_t runs = times_run(game, leader, number);
        self->outcomes[outcome]++;
        if (outcome == BATON_OUTCOME_CONFIRMED) assert_int_equal(runs, 1);
        if (outcome == BATON_OUTCOME_FAILED) assert_int_equal(runs, 0);
    }
}

static void tell_counts(const evening *self, unsigned shaken, uint64_t seed) {
    size_t holds = 0;
    for (size_t i = 0; i < self->all->count; i++)
        holds += self->all->peers[i].events[BATON_EVENT_HOLD];
    print_message("%zu players, shaken %u, seed %u: %zu holds, %zu takeovers, %zu moves, %zu "
                  "relapses, ends %s; %zu confirmed, %zu provisional, %zu failed, %zu unknown\n",
                  self->all->count, shaken, (unsigned)seed, holds, self->takeovers, self->moves,
                  self->relapses, is_shaky(self, self->holder) ? "shaky" : "steady",
                  self->outcomes[BATON_OUTCOME_CONFIRMED],
                  self->outcomes[BATON_OUTCOME_PROVISIONAL], self->outcomes[BATON_OUTCOME_FAILED],
                  self->outcomes[BATON_OUTCOME_UNKNOWN]);
}

/* Each shaky machine may hold the role once. Of two players with no relay, neither can tell whose
 * link it is that fails, nor outvote the other, so the role stays where it is. */
static void assert_role_has_settled(const evening *self) {
    const party *all = self->all;
    size_t shaky = 0;
    for (size_t i = 0; i < all->count; i++) shaky += self->shaky[i];
    bool began_shaky = is_shaky(self, &all->peers[0]);
    bool must_move = began_shaky && (all->count > 2 || all->relay);

    assert_int_equal(self->relapses, 0);
    assert_in_range(self->moves, must_move, must_move ? shaky : 0);
    assert_int_equal(is_shaky(self, self->holder), began_shaky && !must_move);
    if (began_shaky) assert_true(self->takeovers > 0);
    assert_true(self->outcomes[BATON_OUTCOME_CONFIRMED] > all->market.order_count * 9 / 10);
}

static void spend_evening(const shaky_link *link, size_t players, unsigned shaken, uint64_t seed) {
    network conditions = {seed, DELAY_MS, 0};
    evening self = {.all = shaken & WITH_RELAY ? lobby_of(players, conditions, BATON_NAT_ORDINARY)
                                               : party_of(players, conditions)};
    party *all = self.all;
    all->context = &self;
    self.holder = host_of(all);
    for (size_t i = 0; i < players; i++) all->peers[i].hook = count_takeover;
    if (shaken & HOST) shake(&self, host_of(all), link);
    if (shaken & FIRST_HEIR) shake(&self, heir_of(all, 0), link);
    if (shaken & SECOND_HEIR) shake(&self, heir_of(all, 1), link);

    play(&self);
    calm_down(all);
    follow_the_role(&self);
    audit(&self);
    if (getenv("BATON_COUNTS")) tell_counts(&self, shaken, seed);
    assert_role_has_settled(&self);
    party_destroy(all);
}

/* Each run has a seed of its own, and so its own start in the recording. Frees `link`. */
static void spend_evenings(shaky_link *link, uint64_t first_seed) {
    const struct {
        size_t players;
        unsigned shaken;
    } casts[] = {{2, HOST},
                 {3, HOST},
                 {4, HOST},
                 {5, HOST},
                 {3, FIRST_HEIR},
                 {3, HOST | FIRST_HEIR},
                 {4, HOST | SECOND_HEIR},
                 {5, HOST | FIRST_HEIR},
                 {2, HOST | WITH_RELAY},
                 {2, FIRST_HEIR | WITH_RELAY}};
    for (size_t i = 0; i < sizeof casts / sizeof *casts; i++)
        spend_evening(link, casts[i].players, casts[i].shaken, first_seed + i);
    free(link);
}

TEST(on_a_recorded_link_nothing_confirmed_is_lost_and_the_role_settles) {
    spend_evenings(recorded_link(), 1);
}

/* Two fall silent together, so no one is elected, and the others go adrift. */
TEST(a_side_that_regathers_most_voters_does_not_yield_to_a_lone_shaky_host) {
    shaky_link *link = recorded_link();
    spend_evening(link, 4, HOST | SECOND_HEIR, 11);
    free(link);
}

TEST(on_a_generated_link_nothing_confirmed_is_lost_and_the_role_settles) {
    spend_evenings(generated_link(), 101);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_a_recorded_link_nothing_confirmed_is_lost_and_the_role_settles),
        cmocka_unit_test(a_side_that_regathers_most_voters_does_not_yield_to_a_lone_shaky_host),
        cmocka_unit_test(on_a_generated_link_nothing_confirmed_is_lost_and_the_role_settles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
