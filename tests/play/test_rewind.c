/* Lag compensation: the host judges a request by what its sender was drawing. */
#include "games.h"

#include "session/state.h"
#include "world/ids.h"

#include <math.h>
#include <string.h>

typedef struct shot {
    baton_entity target;
    double x; /* As the shooter drew it. */
} shot;

typedef struct range {
    size_t shots, clamped;
    double worst_error, oldest_s;
    baton_result result;
} range;

static bool judge(peer *self, const baton_event *event) {
    if (event->kind != BATON_EVENT_REQUEST) return false;
    range *found = self->party->context;
    shot taken;
    memcpy(&taken, event->data, sizeof taken);
    baton_moment moment = {.size = sizeof moment};
    assert_ok(baton_get_moment(self->session, &moment));
    found->shots++;
    found->clamped += moment.clamped;
    found->oldest_s = fmax(found->oldest_s, moment.age_s);
    const baton_world *past;
    found->result = baton_rewind(self->session, taken.target, &past);
    if (found->result != BATON_OK || moment.clamped) return true;
    baton_vec2 at;
    assert_ok(baton_get_vec2(past, taken.target, self->party->arena->runner_at, &at));
    found->worst_error = fmax(found->worst_error, fabs(at.x - taken.x));
    return true;
}

static void shoot(const peer *shooter, baton_entity target) {
    baton_value at;
    assert_ok(baton_get_drawn(shooter->session, target, shooter->party->arena->runner_at, &at));
    shot taken = {target, at.as.numbers[0]};
    assert_ok(baton_request_timed(shooter->session, "shoot", &taken, sizeof taken, NULL));
}

static void draw(peer *self) {
    const arena *game = self->party->arena;
    baton_pose pose;
    for (baton_entity each = 0; (each = baton_next(world_of(self), game->runner, each));)
        assert_ok(baton_get_drawn_pose(self->session, each, &pose));
}

static party *shooting_range(size_t players, network conditions, range *found) {
    party *all = runners(players, conditions);
    all->context = found;
    all->after_frame = draw;
    for (size_t i = 0; i < players; i++) all->peers[i].hook = judge;
    run_for_ms(all, 1000);
    return all;
}

static void volley(party *all, const peer *shooter, const peer *victim, int shots) {
    for (int i = 0; i < shots; i++) {
        shoot(shooter, runner_of(shooter, victim));
        run_for_ms(all, 37);
    }
    run_for_ms(all, 1000);
}

TEST(the_host_sees_what_the_shooter_drew_between_ticks_too) {
    for (uint64_t seed = 0; seed < 5; seed++) {
        range found = {0};
        party *all = shooting_range(3, (network){seed, 50, seed ? 0.05 : 0}, &found);
        volley(all, &all->peers[1], &all->peers[2], 150);
        print_message("worst error %g, oldest %g s, %d clamped\n", found.worst_error,
                      found.oldest_s, (int)found.clamped);
        assert_int_equal(found.shots, 150);
        assert_true(found.worst_error <= 0.01);
        assert_in_range(found.clamped, 0, seed ? 30 : 0);
        assert_true(found.oldest_s > 0.1);
        party_destroy(all);
    }
}

TEST(rewinding_carries_on_under_a_new_host) {
    range found = {0};
    party *all = shooting_range(4, rough(3), &found);
    crash(all->peers);
    run_until(all, is_in_order(all), 8000);
    run_for_ms(all, 1000);
    const peer *shooter = host_of(all) == &all->peers[3] ? &all->peers[2] : &all->peers[3];
    volley(all, shooter, host_of(all), 50);
    assert_true(found.shots - found.clamped > 30);
    assert_true(found.worst_error <= 0.01);
    party_destroy(all);
}

TEST(a_moment_is_at_most_a_quarter_of_a_second_old) {
    range found = {0};
    party *all = shooting_range(2, (network){4, 200, 0}, &found);
    volley(all, &all->peers[1], all->peers, 10);
    assert_int_equal(found.clamped, 10);
    assert_true(fabs(found.oldest_s - 0.25) < 1e-9);
    party_destroy(all);
}

TEST(a_fast_link_cannot_claim_an_old_moment) {
    range found = {0};
    party *all = shooting_range(2, (network){5, 2, 0}, &found);
    const peer *cheat = &all->peers[1];
    shoot(cheat, runner_of(cheat, all->peers));
    assert_ok(baton_sim_pause(all->sim, cheat->machine));
    run_for_ms(all, 220);
    assert_ok(baton_sim_resume(all->sim, cheat->machine));
    run_for_ms(all, 200);
    assert_int_equal(found.clamped, 1);
    assert_true(found.oldest_s < 0.22);
    party_destroy(all);
}

TEST(a_shooter_cannot_claim_that_a_target_was_where_it_never_went) {
    range found = {0};
    party *all = shooting_range(2, (network){8, 50, 0}, &found);
    const peer *cheat = &all->peers[1];
    come_to_rest(all);
    uint8_t bytes[64];
    bt_writer claim = bt_writer_over(bytes, sizeof bytes);
    shot taken = {runner_of(cheat, all->peers), 0};
    taken.x = x_of(cheat, taken.target);
    bt_write_id(&claim, taken.target);
    bt_write_u8(&claim, bt_world_layout(world_of(cheat))->field_by_id[all->arena->runner_at]->rank);
    bt_write_u8(&claim, 2);
    bt_write_double(&claim, taken.x + 5);
    bt_write_double(&claim, 0);
    bt_sight sight = {baton_tick(all->peers->session) - 1, .strays = {bytes, claim.length}};
    assert_ok(bt_outbox_add(cheat->session, "shoot", (bt_span){(uint8_t *)&taken, sizeof taken},
                            sight, NULL));
    run_until(all, found.shots == 1, 300);
    assert_int_equal(found.clamped, 0);
    assert_true(found.worst_error < 1e-9);
    party_destroy(all);
}

TEST(what_has_gone_since_is_still_there_and_what_is_new_is_not) {
    range found = {0};
    party *all = shooting_range(2, (network){6, 50, 0}, &found);
    const peer *shooter = &all->peers[1];
    baton_entity target = runner_of(shooter, all->peers);
    shoot(shooter, target);
    assert_ok(baton_despawn(world_of(all->peers), target));
    run_until(all, found.shots == 1, 300);
    assert_ok(found.result);
    shot early = {0};
    assert_ok(baton_spawn(world_of(all->peers), all->arena->runner, 0, &early.target));
    assert_ok(baton_request_timed(shooter->session, "shoot", &early, sizeof early, NULL));
    run_until(all, found.shots == 2, 300);
    assert_int_equal(found.result, BATON_ERROR_STALE);
    const baton_world *past;
    assert_fails(baton_rewind(all->peers->session, target, &past), BATON_ERROR_STATE, "handler");
    party_destroy(all);
}

/* A needle sweeps to and fro, and the player presses on seeing it pass a mark. */
static double needle_error(uint32_t delay_ms) {
    range found = {0};
    party *all = shooting_range(2, (network){7, delay_ms, 0}, &found);
    volley(all, &all->peers[1], all->peers, 20);
    assert_int_equal(found.shots - found.clamped, 20);
    party_destroy(all);
    return found.worst_error;
}

TEST(a_timed_press_scores_the_same_over_150_ms_as_over_none) {
    assert_true(needle_error(0) <= 0.0051);
    assert_true(needle_error(75) <= 0.0051);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_sees_what_the_shooter_drew_between_ticks_too),
        cmocka_unit_test(rewinding_carries_on_under_a_new_host),
        cmocka_unit_test(a_moment_is_at_most_a_quarter_of_a_second_old),
        cmocka_unit_test(a_fast_link_cannot_claim_an_old_moment),
        cmocka_unit_test(a_shooter_cannot_claim_that_a_target_was_where_it_never_went),
        cmocka_unit_test(what_has_gone_since_is_still_there_and_what_is_new_is_not),
        cmocka_unit_test(a_timed_press_scores_the_same_over_150_ms_as_over_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
