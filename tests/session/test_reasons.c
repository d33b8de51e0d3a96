/* What a tool can ask: why a player has an entity or not, who the members are, and how large a
 * value is; and that a member which asks learns nothing that it is not sent. */
#include "lobbies.h"
#include "realm.h"
#include "session/state.h"
#include "wiretap.h"

#include <baton/members.h>
#include <baton/reasons.h>

#include <math.h>
#include <string.h>

static baton_view_reason why(const peer *viewer, baton_entity entity, baton_field field) {
    baton_session *hosting = host_of(viewer->party)->session;
    baton_view_reason reason = {.size = sizeof reason};
    assert_ok(field ? baton_explain_field(hosting, player_of(viewer), entity, field, &reason)
                    : baton_explain_entity(hosting, player_of(viewer), entity, &reason));
    return reason;
}

static void assert_reason(baton_view_reason reason, baton_view_state state, baton_view_rule rule,
                          const char *words) {
    assert_contains(reason.sentence, words);
    assert_string_equal(baton_view_state_name(reason.state), baton_view_state_name(state));
    assert_string_equal(baton_view_rule_name(reason.rule), baton_view_rule_name(rule));
}

typedef struct scenery {
    baton_entity own, near, far, pinned, shunned, ping, turret, beacon, authored;
} scenery;

static void assert_rules(const realm *land, const peer *viewer, const scenery *is) {
    const baton_view_state has_it = BATON_VIEW_CURRENT;
    const baton_view_state lacks_it = BATON_VIEW_WITHHELD;
    assert_reason(why(viewer, is->own, 0), has_it, BATON_VIEW_RULE_OWNER, "the player's own");
    assert_reason(why(viewer, is->near, 0), has_it, BATON_VIEW_RULE_DISTANCE, "is 10 from");
    assert_reason(why(viewer, is->far, 0), lacks_it, BATON_VIEW_RULE_DISTANCE,
                  "Withheld. It is 40 from the player's nearest viewpoint, and is sent within 25.");
    assert_true(why(viewer, is->far, 0).distance == 40 && why(viewer, is->far, 0).range == 25);
    assert_true(fabs(why(viewer, is->near, 0).range - 27.5) < 1e-9);
    assert_reason(why(viewer, is->pinned, 0), has_it, BATON_VIEW_RULE_PIN, "pinned in");
    assert_reason(why(viewer, is->shunned, 0), lacks_it, BATON_VIEW_RULE_PIN, "pinned out");
    assert_reason(why(viewer, is->ping, 0), lacks_it, BATON_VIEW_RULE_GROUP,
                  "\"red\", which the player is not in");
    assert_reason(why(viewer, is->turret, 0), lacks_it, BATON_VIEW_RULE_DISTANCE,
                  "(Unit), which is 40");
    assert_int_equal(why(viewer, is->turret, 0).decider, is->far);
    assert_reason(why(viewer, is->beacon, 0), has_it, BATON_VIEW_RULE_ALWAYS, "always relevant");
    assert_reason(why(viewer, is->authored, 0), has_it, BATON_VIEW_RULE_LEVEL, "level");
    assert_reason(why(host_of(land->all), is->far, 0), has_it, BATON_VIEW_RULE_HOST, "on the host");

    for (baton_entity each = 0; (each = baton_next(hosts_world(land), land->types[UNIT], each));) {
        assert_int_equal(why(viewer, each, 0).state == has_it, has(viewer, each));
        for (trait which = HEALTH; which <= TRAP; which++) {
            assert_int_equal(why(viewer, each, land->fields[UNIT][which]).state == has_it,
                             seen_by(land, viewer, each, which) != UNREADABLE);
        }
    }
    const baton_field *fields = land->fields[UNIT];
    assert_reason(why(viewer, is->near, fields[PURSE]), lacks_it, BATON_VIEW_RULE_OWNER,
                  "\"purse\"");
    assert_reason(why(viewer, is->own, fields[TRAP]), lacks_it, BATON_VIEW_RULE_HOST, "host alone");
    assert_reason(why(viewer, is->own, fields[ORDERS]), lacks_it, BATON_VIEW_RULE_GROUP,
                  "no group");
}

static bool is_never_clear(void *context, const baton_sight_line *line) {
    (void)context, (void)line;
    return false;
}

TEST(each_rule_is_named_for_a_late_joiner_and_under_the_next_host) {
    realm land = realm_empty(rough(1));
    scenery is = {.authored = realm_author(&land, NULL, "gate", UNIT, 0)};
    put_at(&land, is.authored, 500);
    realm_set_levels(&land);
    land.all->rules.interest_radius = 25;
    land.all->market.still = true;
    fair_fill(land.all, 3);
    is.near = realm_spawn(&land, UNIT, 0, 10);
    is.far = realm_spawn(&land, UNIT, 0, 40);
    const peer *viewer = latecomer(land.all);
    assert_reason(why(viewer, is.near, 0), BATON_VIEW_WITHHELD, BATON_VIEW_RULE_DISTANCE,
                  "no viewpoint");
    is.own = realm_spawn(&land, UNIT, player_of(viewer), 0);
    is.pinned = realm_spawn(&land, UNIT, 0, 900);
    is.shunned = realm_spawn(&land, UNIT, 0, 1);
    is.ping = realm_spawn(&land, PING, 0, 1);
    is.turret = realm_spawn(&land, TURRET, 0, 0);
    is.beacon = realm_spawn(&land, BEACON, 0, 900);
    put_text(&land, is.ping, SQUAD, "red");
    put_link(&land, is.turret, is.far);
    assert_ok(baton_set_pin(hosts_world(&land), is.pinned, player_of(viewer), BATON_PIN_SHOWN));
    assert_ok(baton_set_pin(hosts_world(&land), is.shunned, player_of(viewer), BATON_PIN_WITHHELD));
    run_for_ms(land.all, 1000);
    assert_rules(&land, viewer, &is);
    lose_host(land.all);
    run_for_ms(land.all, 1000);
    assert_rules(&land, viewer, &is);

    assert_ok(baton_set_line_of_sight(host_of(land.all)->session, is_never_clear, NULL));
    run_until(land.all, !has(viewer, is.near), 1000);
    assert_reason(why(viewer, is.near, 0), BATON_VIEW_WITHHELD, BATON_VIEW_RULE_SIGHT,
                  "no line of sight");
    fair_close(land.all);
}

TEST(a_change_is_followed_until_the_player_has_it) {
    realm land = realm_empty((network){1, 50, 0});
    land.all->market.still = true;
    fair_fill(land.all, 2);
    const peer *viewer = &land.all->peers[1];
    baton_entity unit = realm_spawn(&land, UNIT, 0, 0);
    assert_reason(why(viewer, unit, 0), BATON_VIEW_WAITS_FOR_SEND, BATON_VIEW_RULE_EVERYONE,
                  "next frame");
    run_for_ms(land.all, 40);
    assert_true(why(viewer, unit, 0).arriving);
    assert_int_equal(why(viewer, unit, 0).state, BATON_VIEW_SENT);
    run_for_ms(land.all, 300);
    assert_false(why(viewer, unit, 0).arriving);

    put_int(&land, unit, TRAP, 1);
    assert_int_equal(why(viewer, unit, 0).state, BATON_VIEW_CURRENT);
    put_int(&land, unit, HEALTH, 7);
    assert_int_equal(why(viewer, unit, 0).state, BATON_VIEW_WAITS_FOR_SEND);
    assert_int_equal(why(viewer, unit, land.fields[UNIT][PLACE]).state, BATON_VIEW_CURRENT);
    run_for_ms(land.all, 40);
    assert_int_equal(why(viewer, unit, land.fields[UNIT][HEALTH]).state, BATON_VIEW_SENT);
    run_until(land.all, why(viewer, unit, 0).state == BATON_VIEW_CURRENT, 300);
    assert_int_equal(seen_by(&land, viewer, unit, HEALTH), 7);
    fair_close(land.all);
}

TEST(what_waits_for_the_budget_says_since_when_and_is_never_called_current_early) {
    realm land = realm_empty(rough(2));
    land.all->market.still = true;
    land.all->rules.budget_bytes_per_s = 1500;
    fair_fill(land.all, 2);
    const peer *viewer = &land.all->peers[1];
    uint64_t spawned_tick = baton_tick(host_of(land.all)->session);
    baton_entity units[100];
    for (size_t i = 0; i < 100; i++) {
        units[i] = realm_spawn(&land, UNIT, 0, 0);
        put_text(&land, units[i], LABEL, "a label of some thirty letters");
    }
    size_t waiting = 0;
    size_t current = 0;
    for (int step = 0; step < 200 && current < 100; step++) {
        run_for_ms(land.all, 50);
        current = 0;
        for (size_t i = 0; i < 100; i++) {
            baton_view_reason reason = why(viewer, units[i], 0);
            current += reason.state == BATON_VIEW_CURRENT;
            if (reason.state == BATON_VIEW_CURRENT) assert_true(has(viewer, units[i]));
            if (reason.state != BATON_VIEW_WAITS_FOR_BUDGET) continue;
            assert_in_range(reason.since_tick, spawned_tick, spawned_tick + 2);
            assert_true(reason.arriving && !has(viewer, units[i]));
            waiting += step == 20;
        }
    }
    assert_in_range(waiting, 20, 80);
    assert_int_equal(current, 100);
    fair_close(land.all);
}

TEST(a_type_with_a_send_rate_waits_for_that) {
    party *all = fair_empty((network){1, 10, 0});
    baton_type_config slow = {.size = sizeof slow, .name = "Cloud", .send_rate_hz = 1};
    baton_field_config height = {.size = sizeof height, .name = "height", .kind = BATON_KIND_INT};
    baton_type type;
    baton_field field;
    assert_ok(baton_schema_add_type(all->market.schema, &slow, &type));
    assert_ok(baton_schema_add_field(all->market.schema, type, &height, &field));
    fair_fill(all, 2);
    peer *a = &all->peers[0];
    const peer *b = &all->peers[1];
    baton_entity cloud = spawn(a, type, 0);
    run_until(all, why(b, cloud, 0).state == BATON_VIEW_CURRENT, 500);
    assert_ok(baton_set_int(world_of(a), cloud, field, 1));
    run_until(all, read_int(b, cloud, field) == 1, 1100);
    uint64_t carried_tick = status_of(b).state_tick;
    assert_ok(baton_set_int(world_of(a), cloud, field, 2));
    run_for_ms(all, 500);
    assert_reason(why(b, cloud, 0), BATON_VIEW_WAITS_FOR_RATE, BATON_VIEW_RULE_EVERYONE,
                  "send rate");
    assert_int_equal(why(b, cloud, 0).since_tick, carried_tick);
    assert_int_equal(read_int(b, cloud, field), 1);
    fair_close(all);
}

static baton_member_info member_named(const peer *self, const peer *other, baton_member *member) {
    baton_member_info info = {.size = sizeof info};
    for (*member = 0; (*member = baton_next_member(self->session, *member));) {
        assert_ok(baton_describe_member(self->session, *member, &info));
        if (strcmp(info.name, other->name) == 0) return info;
    }
    return (baton_member_info){0};
}

static void assert_link(const peer *self, const peer *other, baton_member member,
                        baton_route route) {
    baton_member_link link = {.size = sizeof link};
    baton_link_figures figures = {.size = sizeof figures};
    assert_ok(baton_describe_member_link(self->session, member, 0, &link, &figures));
    assert_int_equal(link.route, route);
    assert_int_equal(link.carries_play,
                     baton_is_host(self->session) || baton_is_host(other->session));
    if (!link.carries_play) return;
    assert_int_equal(link.dialled, !baton_is_host(self->session));
    uint64_t least_us = route == BATON_ROUTE_RELAYED ? 200000 : 100000;
    assert_in_range(figures.round_trip_us, least_us, least_us + 90000);
    assert_true(figures.sent_bytes_per_s > 0 && figures.received_bytes_per_s > 0);
}

static void assert_members(party *all, baton_route route) {
    for_each_live(self, all) {
        uint32_t voters = 0;
        for (const peer *other = all->peers; other < all->peers + all->count; other++) {
            baton_member member;
            baton_member_info info = member_named(self, other, &member);
            assert_int_equal(member != 0, is_live(other));
            if (!member) continue;
            assert_int_equal(info.kind, other->config.kind);
            assert_int_equal(info.player, player_of(other));
            assert_int_equal(info.is_self, other == self);
            assert_int_equal(info.is_host, baton_is_host(other->session));
            assert_int_equal(info.heir_place != 0, status_of(other).is_heir);
            if (info.heir_place && info.player)
                assert_int_equal(status_of(self).heirs[info.heir_place - 1], info.player);
            voters += info.is_voter;
            if (info.is_self) assert_int_equal(info.link_count, 0);
            if (!info.is_self && (info.is_host || info.heir_place || baton_is_host(self->session)))
                assert_link(self, other, member, route);
        }
        assert_int_equal(voters, status_of(self).voters);
    }
}

TEST(every_machine_lists_standbys_and_guests_too) {
    static const uint8_t secret[BATON_KEY_BYTES] = {1};
    party *all = fair_empty(rough(3));
    all->rules.standby_secret = secret;
    fair_fill(all, 3);
    peer *standby = fair_add(all, BATON_MEMBER_SERVER);
    join(standby, host_of(all));
    join(fair_add(all, BATON_MEMBER_GUEST), host_of(all));
    await_order(all);
    run_for_ms(all, 2000);
    assert_members(all, BATON_ROUTE_DIRECT);
    baton_member before;
    baton_member after;
    baton_member gone;
    assert_int_equal(member_named(&all->peers[1], standby, &before).heir_place, 1);
    member_named(standby, host_of(all), &gone);
    lose_host(all);
    run_for_ms(all, 1500);
    assert_members(all, BATON_ROUTE_DIRECT);
    assert_true(member_named(&all->peers[2], standby, &after).is_host);
    assert_int_equal(before, after);
    baton_member_info info = {.size = sizeof info};
    assert_fails(baton_describe_member(standby->session, gone, &info), BATON_ERROR_STALE,
                 "not present");
    assert_fails(baton_describe_member(standby->session, BATON_SHARED, &info), BATON_ERROR_STALE,
                 "");
    assert_fails(baton_describe_member_link(standby->session, after, 0, NULL, NULL),
                 BATON_ERROR_NOT_FOUND, "has 0 links");
    fair_close(all);
}

TEST(a_kind_of_member_that_only_the_host_knows_is_given_as_a_guest) {
    party *all = fair_of(2, rough(9));
    const peer *leader = host_of(all);
    const bt_books *books = &leader->session->books;
    assert_ok(bt_books_set_number(books, leader->session->self.seat, BT_SEAT_KIND, 1000000));
    baton_member member;
    run_until(all, member_named(&all->peers[1], leader, &member).kind != BATON_MEMBER_PLAYER, 1000);
    assert_int_equal(member_named(&all->peers[1], leader, &member).kind, BATON_MEMBER_GUEST);
    fair_close(all);
}

TEST(a_relayed_link_is_listed_as_such) {
    party *all = lobby_of(3, rough(4), BATON_NAT_RANDOM);
    assert_members(all, BATON_ROUTE_RELAYED);
    party_destroy(all);
}

TEST(a_value_is_measured_as_its_ceiling_counts_it) {
    party *all = fair_of(1, rough(1));
    baton_world *world = world_of(host_of(all));
    baton_field_size size = {.size = sizeof size};
    assert_ok(baton_set_string(world, BATON_SHARED, wares_of(all)->motto, "onward"));
    assert_ok(baton_measure_field(world, BATON_SHARED, wares_of(all)->motto, &size));
    assert_true(size.bytes == 6 && size.max_bytes == 16 && size.capacity == 0);
    assert_fails(baton_measure_field(world, BATON_SHARED, wares_of(all)->fame, &size),
                 BATON_ERROR_ARGUMENT, "of kind int");
    fair_close(all);

    all = fair_empty(rough(1));
    baton_field_config config = {.size = sizeof config,
                                 .name = "bag",
                                 .kind = BATON_KIND_LIST,
                                 .of = BATON_KIND_BOOL,
                                 .max_bytes = 20};
    baton_field bag;
    assert_ok(baton_schema_add_field(all->market.schema, BATON_TYPE_SHARED, &config, &bag));
    fair_fill(all, 1);
    world = world_of(host_of(all));
    size_t length = 0;
    baton_value element = {.kind = BATON_KIND_BOOL};
    while (baton_list_insert(world, BATON_SHARED, bag, 0, &element, 1) == BATON_OK) length++;
    assert_ok(baton_measure_field(world, BATON_SHARED, bag, &size));
    assert_true(size.bytes == 20 && size.max_bytes == 20 && size.length == length);
    fair_close(all);
}

TEST(a_sessions_impairment_is_read_and_changed_as_it_runs) {
    party *all = party_of(1, (network){1, 1, 0});
    assert_ptr_equal(baton_session_transport(all->peers[0].session), all->peers[0].transport);
    baton_impairment set = {.size = sizeof set, .delay_us = 80000, .loss = 0.25};
    baton_impairment got = {.size = sizeof got};
    assert_false(baton_transport_is_impaired(all->peers[0].transport));
    assert_false(baton_transport_is_impaired(baton_session_transport(NULL)));
    assert_fails(baton_impair_get(all->peers[0].transport, &got), BATON_ERROR_ARGUMENT, "not from");

    peer *b = party_add(all);
    baton_impair_config config = {.size = sizeof config};
    assert_ok(baton_sim_open(all->sim, b->machine, PARTY_PORT, &config.inner));
    assert_ok(baton_impair_open(&config, &b->transport));
    b->config.transport = b->transport;
    char address[BATON_ADDRESS_TEXT_BYTES];
    baton_sim_address_text(all->sim, all->peers[0].machine, PARTY_PORT, address, sizeof address);
    assert_ok(baton_join(&b->config, address, &b->session));
    run_until(all, is_playing(b), 2000);
    baton_transport *found = baton_session_transport(b->session);
    assert_true(baton_transport_is_impaired(found));
    assert_in_range(status_of(b).round_trip_us, 0, 40000);
    assert_ok(baton_impair_set(found, &set));
    assert_ok(baton_impair_get(found, &got));
    assert_memory_equal(&got, &set, sizeof got);
    run_until(all, status_of(b).round_trip_us > 80000, 3000);
    party_destroy(all);
}

static void assert_kept_in_the_dark(const realm *land, const peer *heir, baton_entity near,
                                    baton_entity far) {
    const baton_world *world = world_of(heir);
    const baton_field *fields = land->fields[UNIT];
    baton_field_size size = {.size = sizeof size};
    baton_view_reason reason = {.size = sizeof reason};
    baton_player me = player_of(heir);
    assert_true(status_of(heir).is_heir && has(heir, near) && !has(heir, far));
    assert_int_equal(baton_count(world, land->types[CHEST]), 0);
    assert_int_equal(seen_by(land, heir, near, TRAP), UNREADABLE);
    assert_fails(baton_measure_field(world, near, fields[CIPHER], &size), BATON_ERROR_HIDDEN, "");
    assert_fails(baton_measure_field(world, BATON_SHARED, wares_of(land->all)->plot, &size),
                 BATON_ERROR_HIDDEN, "");
    assert_fails(baton_measure_field(world, far, land->fields[CHEST][LABEL], &size),
                 BATON_ERROR_STALE, "gone, or out of this machine's view");
    assert_fails(baton_explain_entity(heir->session, me, far, &reason), BATON_ERROR_DENIED, "host");
    assert_fails(baton_explain_field(heir->session, me, near, fields[TRAP], &reason),
                 BATON_ERROR_DENIED, "host");
    assert_int_equal(baton_pin_of(world, far, me), BATON_PIN_NONE);
    for (size_t i = 0; i < traffic_of(heir).row_count; i++) {
        baton_traffic_row row = {.size = sizeof row};
        assert_ok(baton_describe_traffic_row(heir->session, i, &row));
        assert_true(row.stream != BATON_TRAFFIC_STREAM_MIRROR || row.kind == BATON_TRAFFIC_FRAMES);
        assert_true(row.type != land->types[CHEST] && row.field != fields[TRAP] &&
                    row.field != fields[CIPHER] && row.field != wares_of(land->all)->plot);
    }
    assert_true(rows_of(heir, 0, BATON_TRAFFIC_STREAM_MIRROR, NULL).received_bytes > 0);
}

TEST(an_heir_learns_nothing_from_its_mirror) {
    realm land = realm_empty(rough(5));
    fair_fill(land.all, 3);
    for_each_live(each, land.all) profiled(each);
    const peer *heir = heir_of(land.all, 1);
    baton_entity near = realm_spawn(&land, UNIT, 0, 0);
    baton_entity far = realm_spawn(&land, CHEST, 0, 0);
    assert_ok(baton_set_pin(hosts_world(&land), far, player_of(heir), BATON_PIN_WITHHELD));
    put_text(&land, far, LABEL, "gold");
    put_text(&land, near, CIPHER, "swordfish");
    put_int(&land, near, TRAP, 9);
    assert_ok(
        baton_set_string(hosts_world(&land), BATON_SHARED, wares_of(land.all)->plot, "ambush"));
    run_for_ms(land.all, 1000);
    assert_true(
        rows_of(host_of(land.all), 0, BATON_TRAFFIC_STREAM_MIRROR, "Unit.cipher").sent_count >= 2);
    assert_int_equal(
        rows_of(host_of(land.all), 0, BATON_TRAFFIC_STREAM_VIEW, "Unit.cipher").sent_count, 0);
    assert_kept_in_the_dark(&land, heir, near, far);
    lose_host(land.all);
    run_for_ms(land.all, 500);
    assert_kept_in_the_dark(&land, heir, near, far);
    fair_close(land.all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_is_named_for_a_late_joiner_and_under_the_next_host),
        cmocka_unit_test(a_change_is_followed_until_the_player_has_it),
        cmocka_unit_test(
            what_waits_for_the_budget_says_since_when_and_is_never_called_current_early),
        cmocka_unit_test(a_type_with_a_send_rate_waits_for_that),
        cmocka_unit_test(every_machine_lists_standbys_and_guests_too),
        cmocka_unit_test(a_kind_of_member_that_only_the_host_knows_is_given_as_a_guest),
        cmocka_unit_test(a_relayed_link_is_listed_as_such),
        cmocka_unit_test(a_value_is_measured_as_its_ceiling_counts_it),
        cmocka_unit_test(a_sessions_impairment_is_read_and_changed_as_it_runs),
        cmocka_unit_test(an_heir_learns_nothing_from_its_mirror),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
