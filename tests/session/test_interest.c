/* Viewpoints, sight and the report, across a takeover on a rough network. */
#include "realm.h"

#include <baton/interest.h>

#include <math.h>
#include <string.h>

static realm realm_of(size_t players, uint64_t seed) {
    realm land = realm_empty(rough(seed));
    land.all->rules.interest_radius = 25;
    fair_fill(land.all, players);
    return land;
}

static baton_view_report report_on(const realm *land, const peer *viewer) {
    baton_view_report report = {.size = sizeof report};
    assert_ok(baton_describe_view(host_of(land->all)->session, player_of(viewer), &report));
    return report;
}

static bool is_too_far(const realm *land, const peer *viewer, baton_entity entity) {
    baton_view_reason reason = {.size = sizeof reason};
    assert_ok(
        baton_explain_entity(host_of(land->all)->session, player_of(viewer), entity, &reason));
    return reason.state == BATON_VIEW_WITHHELD && reason.rule == BATON_VIEW_RULE_DISTANCE;
}

TEST(chosen_viewpoints_replace_what_is_owned_and_outlive_the_host) {
    realm land = realm_of(4, 1);
    const peer *viewer = commoner_of(land.all);
    baton_entity own = realm_spawn(&land, UNIT, player_of(viewer), 0);
    baton_entity at_home = realm_spawn(&land, UNIT, 0, 10);
    baton_entity drone = realm_spawn(&land, UNIT, 0, 300);
    baton_entity by_camera = realm_spawn(&land, UNIT, 0, 610);
    const baton_viewpoint chosen[] = {{.entity = drone}, {.position = {600, 0, 0}}};
    assert_ok(baton_set_viewpoints(hosts_world(&land), player_of(viewer), chosen, 2));
    for (int host = 0; host < 2; host++) {
        put_int(&land, own, HEALTH, 5 + host);
        assert_views_agree(land.all);
        assert_true(has(viewer, drone) && has(viewer, by_camera) && !has(viewer, at_home));
        assert_int_equal(seen_by(&land, viewer, own, HEALTH), 5 + host);
        if (host == 0) lose_host(land.all);
    }
    put_at(&land, drone, 20);
    run_until(land.all, has(viewer, at_home), 1000);
    assert_ok(baton_set_viewpoints(hosts_world(&land), player_of(viewer), NULL, 0));
    run_until(land.all, !has(viewer, by_camera), 1000);
    fair_close(land.all);
}

TEST(bad_viewpoints_and_questions_are_refused) {
    realm land = realm_of(4, 2);
    const peer *viewer = commoner_of(land.all);
    baton_world *world = hosts_world(&land);
    baton_player player = player_of(viewer);
    baton_viewpoint many[BATON_MAX_VIEWPOINTS + 1] = {{.position.x = NAN}, {.entity = player}};
    assert_int_equal(baton_set_viewpoints(world, player, many, 1), BATON_ERROR_RANGE);
    assert_int_equal(baton_set_viewpoints(world, player, many + 1, 1), BATON_ERROR_ARGUMENT);
    assert_int_equal(baton_set_viewpoints(world, player, many, BATON_MAX_VIEWPOINTS + 1),
                     BATON_ERROR_LIMIT);
    assert_int_equal(baton_set_viewpoints(world, 0, NULL, 0), BATON_ERROR_ARGUMENT);
    assert_int_equal(baton_set_viewpoints(world_of(viewer), player, NULL, 0), BATON_ERROR_DENIED);
    baton_view_report report = {.size = sizeof report};
    const peer *hosting = host_of(land.all);
    assert_int_equal(baton_describe_view(viewer->session, player, &report), BATON_ERROR_DENIED);
    assert_int_equal(baton_describe_view(hosting->session, player_of(hosting), &report),
                     BATON_ERROR_STALE);
    fair_close(land.all);
}

static bool sees_up_to_the_wall(void *wall_x, const baton_sight_line *line) {
    return line->to.x < *(const double *)wall_x;
}

TEST(sight_withholds_under_any_host_and_the_report_says_which_rule_did) {
    realm land = realm_of(4, 3);
    double wall_x = 10;
    for (size_t i = 0; i < land.all->count; i++) {
        assert_ok(
            baton_set_line_of_sight(land.all->peers[i].session, sees_up_to_the_wall, &wall_x));
    }
    const peer *viewer = commoner_of(land.all);
    realm_spawn(&land, UNIT, player_of(viewer), 0);
    baton_entity walled = realm_spawn(&land, UNIT, 0, 15);
    baton_entity turret = realm_spawn(&land, TURRET, 0, 0);
    baton_entity pinned = realm_spawn(&land, UNIT, 0, 5);
    put_link(&land, turret, walled);
    realm_spawn(&land, PING, 0, 5);
    baton_entity far = realm_spawn(&land, UNIT, 0, -100);
    assert_ok(baton_set_pin(hosts_world(&land), pinned, player_of(viewer), BATON_PIN_WITHHELD));
    for (int host = 0; host < 2; host++) {
        assert_views_agree(land.all);
        assert_false(has(viewer, walled) || has(viewer, turret));
        baton_view_report report = report_on(&land, viewer);
        assert_int_equal(report.withheld_by_sight, 2);
        assert_int_equal(report.withheld_by_pin, 1);
        assert_int_equal(report.withheld_by_group, 1);
        assert_true(is_too_far(&land, viewer, far));
        assert_true(report.budget_bytes_per_s > 0 && report.waiting == 0);
        if (host == 0) lose_host(land.all);
    }
    put_int(&land, turret, HEALTH, 3);
    wall_x = 100;
    run_until(land.all, has(viewer, walled), 400);
    assert_int_equal(seen_by(&land, viewer, turret, HEALTH), 3);
    fair_close(land.all);
}

static void stir(const realm *land, const baton_entity *units, size_t count, int64_t step) {
    for (size_t i = 0; i < count; i++) {
        put_int(land, units[i], HEALTH, step);
        put_at(land, units[i], 1000 + (double)((i * 7919 * (size_t)(step * step)) % 5003));
    }
}

TEST(heirs_on_thin_links_take_fewer_ticks_and_each_is_whole) {
    realm land = realm_of(3, 5);
    baton_entity units[800];
    for (size_t i = 0; i < 800; i++) units[i] = realm_spawn(&land, UNIT, 0, 1000);
    assert_views_agree(land.all);
    const peer *first_host = host_of(land.all);
    const peer *heir = heir_of(land.all, 0);
    const baton_conditions thin = {
        .size = sizeof thin, .delay_us = 50000, .bandwidth_bytes_per_s = 25000};
    for (size_t place = 0; place < 2; place++) {
        assert_ok(baton_sim_set_conditions(land.all->sim, first_host->machine,
                                           heir_of(land.all, place)->machine, &thin));
    }
    enum {
        STEPS = 240
    };
    for (int64_t step = 1; step <= STEPS; step++) {
        stir(&land, units, 800, step);
        run_for_ms(land.all, 33);
    }
    assert_true(report_on(&land, heir).mirror_frame_bytes * 30 > 2 * thin.bandwidth_bytes_per_s);
    assert_true(status_of(heir).is_heir);
    lose_host(land.all);
    const peer *successor = host_of(land.all);
    int64_t step = seen_by(&land, successor, units[0], HEALTH);
    assert_in_range(step, STEPS - 30, STEPS);
    for (size_t i = 0; i < 800; i++)
        assert_int_equal(seen_by(&land, successor, units[i], HEALTH), step);
    fair_close(land.all);
}

enum {
    SPARKS = 400,
    SPARKS_A_TICK = 4
};

static struct {
    realm land;
    baton_entity sparks[SPARKS];
    size_t spawned, heard;
} shower;

/* Sparks come and go faster than they can be sent. Now and then a message names a new unit. */
static bool shower_sparks(peer *self, const baton_event *event) {
    baton_entity named;
    if (event->kind == BATON_EVENT_MESSAGE && !baton_is_host(self->session)) {
        memcpy(&named, event->data, sizeof named);
        assert_true(has(self, named));
        shower.heard++;
    }
    if (event->kind != BATON_EVENT_TICK || !baton_is_host(self->session)) {
        return event->kind == BATON_EVENT_MESSAGE;
    }
    clear_diaries(self->party);
    for (size_t i = 0; i < SPARKS_A_TICK; i++, shower.spawned++) {
        baton_entity *spark = &shower.sparks[shower.spawned % SPARKS];
        if (*spark) assert_ok(baton_despawn(world_of(self), *spark));
        *spark = realm_spawn(&shower.land, UNIT, 0, (double)(shower.spawned * 7919 % 10007));
    }
    if (baton_tick(self->session) % 60 != 0) return false;
    named = realm_spawn(&shower.land, UNIT, 0, 0);
    assert_ok(baton_message(self->session, 0, "look", &named, sizeof named));
    return false;
}

TEST(a_join_and_messages_get_through_while_arrivals_never_catch_up) {
    shower.land = realm_empty(rough(9));
    party *all = shower.land.all;
    all->rules.budget_bytes_per_s = 900;
    all->market.still = true;
    fair_fill(all, 1);
    fair_play(all, shower_sparks);
    run_for_ms(all, 2000);
    peer *viewer = party_add(all);
    viewer->hook = shower_sparks;
    join(viewer, host_of(all));
    run_until(all, is_playing(viewer), 5000);
    for (int second = 0; second < 8; second++) {
        run_for_ms(all, 1000);
        assert_true(report_on(&shower.land, viewer).waiting > 0);
    }
    assert_in_range(shower.heard, 4, 9);
    fair_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(chosen_viewpoints_replace_what_is_owned_and_outlive_the_host),
        cmocka_unit_test(bad_viewpoints_and_questions_are_refused),
        cmocka_unit_test(sight_withholds_under_any_host_and_the_report_says_which_rule_did),
        cmocka_unit_test(heirs_on_thin_links_take_fewer_ticks_and_each_is_whole),
        cmocka_unit_test(a_join_and_messages_get_through_while_arrivals_never_catch_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
