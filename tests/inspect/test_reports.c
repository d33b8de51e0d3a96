/* What the page is told, at 100 ms and 5% loss. */
#include "session/lobbies.h"
#include "visitor.h"

#include <baton/traffic.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static json_t *in(const json_t *object, const char *key) {
    json_t *found = json_object_get(object, key);
    if (!found) fail_msg("there is no \"%s\"", key);
    return found;
}

static const char *text_in(const json_t *object, const char *key) {
    return json_string_value(in(object, key));
}

static double number_in(const json_t *object, const char *key) {
    return json_number_value(in(object, key));
}

TEST(a_late_joiner_and_a_takeover_are_on_the_timeline_and_in_the_metrics) {
    party *group = party_of(3, rough(1));
    peer *first = host_of(group);
    peer *heir = heir_of(group, 0);
    site at = inspect(heir, NULL);
    peer *late = party_add(group);
    join(late, first);
    run_until(group, is_playing(late) && is_in_order(group), 10000);
    run_for_ms(group, 4000);
    json_t *members = in(get_json(&at, "/api/session"), "members");
    assert_int_equal(json_array_size(members), 4);
    assert_true(json_is_true(in(find_by(members, "name", first->name), "isHost")));
    assert_int_equal(number_in(find_by(members, "name", heir->name), "heirPlace"), 1);

    crash(first);
    run_until(group, host_of(group) == heir && is_in_order(group), 10000);
    run_for_ms(group, 1000);
    json_t *report = get_json(&at, "/api/session");
    assert_int_equal(number_in(in(report, "status"), "epoch"), 2);
    char story[256] = "";
    json_t *timeline = in(report, "timeline");
    for (size_t i = 0; i < 5; i++) {
        json_t *each = json_array_get(timeline, i);
        snprintf(story + strlen(story), 40, "%s:%s ", text_in(each, "kind"), text_in(each, "name"));
    }
    char wanted[256];
    snprintf(wanted, sizeof wanted,
             "playerJoined:%s hold: hostChanged:%s playerLeft:%s resume: ", late->name, heir->name,
             first->name);
    assert_string_equal(story, wanted);
    assert_in_range(number_in(find_by(timeline, "kind", "resume"), "number"), 400000, 2000000);

    const char *gone = text_in(find_by(in(report, "gone"), "name", first->name), "id");
    json_t *samples = get_json(&at, "/api/chart?member=%s", gone);
    assert_true(json_array_size(samples) >= 4);
    assert_in_range(json_integer_value(json_array_get(json_array_get(samples, 3), 1)), 95000,
                    150000);

    const char *metrics = get(&at, "/metrics").body;
    assert_contains(metrics, "\nbaton_takeovers_total 1\n");
    assert_contains(metrics, "\nbaton_players 3\n");
    assert_contains(metrics, "\nbaton_entities{type=\"Avatar\"} 3\n");
    assert_int_equal(occurrences(metrics, "\nbaton_link_round_trip_seconds{member="), 2);
    party_destroy(group);
}

TEST(how_a_session_ended_is_still_there_in_the_next) {
    party *group = party_of(2, rough(7));
    peer *first = host_of(group);
    peer *ousted = &group->peers[1];
    site at = inspect(ousted, NULL);
    peer *late = party_add(group);
    join(late, first);
    run_until(group, is_playing(late) && is_in_order(group), 10000);
    run_for_ms(group, 1000);
    assert_contains(get(&at, "/metrics").body, "\nbaton_joins_total 1\n");
    assert_ok(baton_kick(first->session, player_of(ousted), "out"));
    run_until(group, ousted->over, 5000);

    assert_ok(baton_inspector_follow(at.inspector, late->session));
    json_t *report = get_json(&at, "/api/session");
    json_t *timeline = in(report, "timeline");
    assert_contains(text_in(find_by(timeline, "kind", "kicked"), "text"), "out");
    assert_true(number_in(find_by(timeline, "kind", "otherSession"), "atUs") >=
                number_in(find_by(timeline, "kind", "kicked"), "atUs"));
    assert_contains(get(&at, "/metrics").body, "\nbaton_joins_total 0\n");
    baton_inspector_close(at.inspector);
    party_destroy(group);
}

TEST(a_sample_is_dated_no_later_than_it_was_taken) {
    party *group = party_of(2, rough(8));
    site at = inspect(host_of(group), NULL);
    run_for_ms(group, 1100);
    at.party = NULL;
    json_t *report = get_json(&at, "/api/session");
    double now_us = number_in(report, "nowUs");
    const char *member = text_in(find_by(in(report, "members"), "name", "B"), "id");
    json_t *samples = get_json(&at, "/api/chart?member=%s", member);
    json_t *last = json_array_get(samples, json_array_size(samples) - 1);
    assert_in_range(json_integer_value(json_array_get(last, 0)), now_us - 500000, now_us);
    party_destroy(group);
}

TEST(a_link_through_the_relay_says_so) {
    party *group = lobby_of(2, rough(2), BATON_NAT_RANDOM);
    site at = inspect(host_of(group), NULL);
    json_t *other = find_by(in(get_json(&at, "/api/session"), "members"), "name", "B");
    assert_true(json_is_true(in(json_array_get(in(other, "links"), 0), "relayed")));

    baton_inspector_follow_relay(at.inspector, group->relay);
    const char *metrics = get(&at, "/metrics").body;
    assert_contains(metrics, "\nbaton_relay_lobbies 1\n");
    const char *name;
    size_t counts = 0;
    for (uint64_t value; (name = baton_relay_count_at(group->relay, counts, &value));) counts++;
    assert_int_equal(occurrences(metrics, "\nbaton_relay_"), counts);
    party_destroy(group);
}

static baton_entity add_crate(const peer *at) {
    market *game = &at->party->market;
    int64_t serial = (int64_t)game->crate_count++;
    baton_entity *crate = &game->crates[serial];
    assert_ok(baton_spawn(world_of(at), game->crate, 0, crate));
    assert_ok(baton_set_int(world_of(at), *crate, game->crate_serial, serial));
    assert_ok(baton_set_int(world_of(at), *crate, game->crate_trap, -serial));
    return *crate;
}

TEST(an_heir_shows_nothing_of_its_mirror) {
    party *group = party_of(3, rough(3));
    market *game = &group->market;
    game->still = true;
    peer *first = host_of(group);
    peer *heir = heir_of(group, 0);
    baton_entity seen = add_crate(first);
    baton_entity unseen = add_crate(first);
    assert_ok(baton_set_pin(world_of(first), unseen, player_of(heir), BATON_PIN_WITHHELD));
    run_for_ms(group, 1000);

    site at = inspect(heir, NULL);
    char by_secret[64];
    snprintf(by_secret, sizeof by_secret, "/api/entities?search=TRAP=-%zu", game->crate_count - 2);
    json_t *fields = in(get_json(&at, "/api/entity?id=%" PRIu64, seen), "fields");
    assert_true(json_is_null(in(find_by(fields, "name", "trap"), "value")));
    assert_int_equal(json_array_size(in(get_json(&at, "%s", by_secret), "points")), 0);
    assert_null(strstr(get(&at, "/api/entities?rows=100").body, "trap"));
    char path[128];
    snprintf(path, sizeof path, "/api/entity?id=%" PRIu64, unseen);
    assert_int_equal(get(&at, path).status, 404);
    snprintf(path, sizeof path, "/api/entities?as=%" PRIu64, player_of(first));
    assert_int_equal(get(&at, path).status, 409);

    site host_at = inspect(first, NULL);
    json_t *rows = in(
        get_json(&host_at, "/api/entities?rows=9&standing=withheld&as=%" PRIu64, player_of(heir)),
        "rows");
    assert_int_equal(json_array_size(rows), 1);
    assert_string_equal(text_in(in(json_array_get(rows, 0), "reason"), "rule"), "pin");
    fields = in(get_json(&host_at, "/api/entity?id=%" PRIu64 "&as=%" PRIu64, seen, player_of(heir)),
                "fields");
    assert_string_equal(text_in(in(find_by(fields, "name", "trap"), "reason"), "rule"), "host");
    const char *row = text_in(
        json_array_get(
            in(get_json(&host_at, "%s&rows=1&as=%" PRIu64, by_secret, player_of(heir)), "rows"), 0),
        "fields");
    assert_contains(row, "(withheld) trap=");
    assert_int_equal(occurrences(row, "(withheld)"), 1);

    crash(first);
    run_until(group, host_of(group) == heir, 10000);
    assert_int_equal(json_array_size(in(get_json(&at, "%s", by_secret), "points")), 1);
    party_destroy(group);
}

static bool is_profiling(const peer *watched) {
    baton_traffic_status status = {.size = sizeof status};
    assert_ok(baton_get_traffic_status(watched->session, &status));
    return status.on;
}

TEST(the_profile_adds_up_and_is_on_only_while_a_page_asks) {
    party *group = party_of(3, rough(4));
    peer *watched = host_of(group);
    site at = inspect(watched, NULL);
    get_json(&at, "/api/session");
    assert_false(is_profiling(watched));
    get_json(&at, "/api/traffic");
    buy(&group->market, group->peers[1].session);
    run_for_ms(group, 3000);

    json_t *report = get_json(&at, "/api/traffic");
    json_t *rows = in(report, "rows");
    double sum = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        sum += number_in(json_array_get(rows, i), "sent");
    assert_true(sum > 10000 && sum == number_in(report, "wireBytes"));
    assert_true(number_in(find_by(rows, "name", "Cart.position"), "sent") > 0);
    assert_non_null(find_by(rows, "name", "buy"));

    group->market.still = true;
    run_for_ms(group, 91000);
    assert_false(is_profiling(watched));
    assert_ok(baton_count_traffic(watched->session, true));
    get_json(&at, "/api/traffic");
    baton_inspector_close(at.inspector);
    assert_true(is_profiling(watched));
    party_destroy(group);
}

TEST(a_large_world_is_walked_a_slice_at_a_time) {
    party *group = party_empty(rough(5));
    peer *alone = party_add(group);
    host(alone);
    baton_entity scratch;
    group->market.still = true;
    run_for_ms(group, 100);
    site at = inspect(alone, NULL);
    size_t before = baton_count(world_of(alone), group->market.crate);
    for (int i = 0; i < 3000; i++)
        assert_ok(baton_spawn(world_of(alone), group->market.crate, 0, &scratch));
    at.party = NULL;

    size_t found = 0;
    size_t slices = 0;
    for (char after[24] = "0"; *after; slices++) {
        json_t *slice =
            get_json(&at, "/api/entities?only=%" PRIu32 "&after=%s", group->market.crate, after);
        assert_true(json_array_size(in(slice, "points")) <= 250);
        found += json_array_size(in(slice, "points"));
        json_t *next = in(slice, "next");
        snprintf(after, sizeof after, "%s", json_is_null(next) ? "" : text_in(next, "after"));
    }
    assert_int_equal(found, before + 3000);
    assert_in_range(slices, 12, 14);
    assert_contains(get(&at, "/api/entities?type=99").body, "has only 5 types");
    assert_contains(get(&at, "/api/entities?after=-1").body, "no whole number");
    party_destroy(group);
}

TEST(a_container_is_shown_against_its_ceiling) {
    party *group = party_of(1, rough(6));
    peer *alone = host_of(group);
    site at = inspect(alone, NULL);
    for (int i = 0; i < 200; i++) buy(&group->market, alone->session);
    run_for_ms(group, 500);
    json_t *ledger = find_by(in(get_json(&at, "/api/sizes"), "sizes"), "name", "shared.ledger");
    assert_int_equal(number_in(ledger, "length"), 200);
    assert_int_equal(number_in(ledger, "maxBytes"), 1 << 20);
    json_t *fields = in(get_json(&at, "/api/entity?id=%d", BATON_SHARED), "fields");
    const char *value = text_in(find_by(fields, "name", "ledger"), "value");
    assert_contains(value, "[0: 1, 1: 1, 2: 1, ");
    assert_contains(value, " more]");
    party_destroy(group);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_late_joiner_and_a_takeover_are_on_the_timeline_and_in_the_metrics),
        cmocka_unit_test(how_a_session_ended_is_still_there_in_the_next),
        cmocka_unit_test(a_sample_is_dated_no_later_than_it_was_taken),
        cmocka_unit_test(a_link_through_the_relay_says_so),
        cmocka_unit_test(an_heir_shows_nothing_of_its_mirror),
        cmocka_unit_test(the_profile_adds_up_and_is_on_only_while_a_page_asks),
        cmocka_unit_test(a_large_world_is_walked_a_slice_at_a_time),
        cmocka_unit_test(a_container_is_shown_against_its_ceiling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
