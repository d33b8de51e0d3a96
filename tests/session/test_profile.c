/* The traffic profile: each row against what the test knows was sent, and the sum against a tap. */
#include "cargo.h"
#include "lobbies.h"
#include "realm.h"
#include "wiretap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const network clean = {1, 20, 0};

static void add_profiled(party *all, size_t players) {
    for (size_t wanted = all->count + players; all->count < wanted;) {
        peer *added = fair_add(all, BATON_MEMBER_PLAYER);
        if (all->count == 1) {
            host(added);
        } else {
            join(added, host_of(all));
        }
        profiled(added);
        run_until(all, is_playing(added), 20000);
    }
    await_order(all);
}

/* A host and one player who is no heir, at rest, profiled from now on. */
static realm quiet_pair(void) {
    realm land = realm_empty(clean);
    land.all->rules.heirs = BATON_NO_HEIRS;
    land.all->market.still = true;
    fair_fill(land.all, 2);
    for_each_live(each, land.all) profiled(each);
    return land;
}

static void assert_all_match_wire(party *all, const wiretap *tap) {
    for_each_live(each, all) assert_matches_wire(each, tap);
}

static void shop_for_ms(party *all, uint64_t ms) {
    for (uint64_t passed = 0; passed < ms; passed += 250) {
        for_each_live(each, all) buy(&all->market, each->session);
        run_for_ms(all, 250);
    }
}

TEST(it_adds_up_through_a_late_join_and_a_takeover) {
    party *all = fair_empty(rough(1));
    wiretap *tap = tap_wires(all);
    add_profiled(all, 3);
    baton_announcement lan = {.size = sizeof lan, .lan = 1};
    assert_ok(baton_announce(host_of(all)->session, &lan));
    shop_for_ms(all, 1500);
    add_profiled(all, 1);
    assert_all_match_wire(all, tap);
    assert_true(sent_as(host_of(all), BATON_TRAFFIC_DISCOVERY) > 0);
    const peer *heir = heir_of(all, 0);
    baton_traffic_row asked = rows_of(heir, BATON_TRAFFIC_REQUEST, 0, "buy");
    double voting = sent_as(heir, BATON_TRAFFIC_SUCCESSION);
    assert_int_equal(asked.sent_count, 6);
    assert_bytes(rows_of(heir, 0, BATON_TRAFFIC_STREAM_VIEW, NULL).sent_bytes, 0);

    assert_ptr_equal(lose_host(all), heir);
    shop_for_ms(all, 1500);
    assert_all_match_wire(all, tap);
    assert_bytes(rows_of(heir, BATON_TRAFFIC_REQUEST, 0, "buy").sent_bytes, asked.sent_bytes);
    assert_true(sent_as(heir, BATON_TRAFFIC_SUCCESSION) > voting + 2 * 64 /* Two signatures. */);
    assert_true(
        rows_of(heir, BATON_TRAFFIC_FIELD, BATON_TRAFFIC_STREAM_VIEW, "Cart.position").sent_count >
        60);
    assert_in_range(rows_of(heir, BATON_TRAFFIC_REPLY, 0, "buy").sent_count, 8, 12);
    assert_bytes(sent_as(heir, BATON_TRAFFIC_LOBBY) + sent_as(heir, BATON_TRAFFIC_RELAYING), 0);
    fair_close(all);
    free(tap);
}

static party *profiled_lobby(party *all, size_t players, baton_nat nat) {
    start_relay(all);
    host_lobby(party_add_behind(all, nat));
    const baton_session *first = profiled(&all->peers[0])->session;
    run_until(all, baton_lobby_code(first), 5000);
    while (all->count < players) {
        peer *added = party_add_behind(all, nat);
        join_lobby(added, baton_lobby_code(first));
        profiled(added);
        run_until(all, is_playing(added), 15000);
    }
    run_until(all, is_in_order(all), 15000);
    return all;
}

TEST(it_adds_up_by_way_of_a_relay_and_on_punched_routes) {
    static const baton_nat nats[] = {BATON_NAT_RANDOM, BATON_NAT_ORDINARY};
    for (size_t i = 0; i < 2; i++) {
        party *all = party_empty(rough(2));
        wiretap *tap = tap_wires(all);
        profiled_lobby(all, 3, nats[i]);
        shop_for_ms(all, 1000);
        assert_all_match_wire(all, tap);
        assert_true(sent_as(host_of(all), BATON_TRAFFIC_LOBBY) > 0);
        assert_true(sent_as(host_of(all), BATON_TRAFFIC_RELAYING) > 0);
        crash(host_of(all));
        run_until(all, is_in_order(all), 15000);
        shop_for_ms(all, 1000);
        assert_all_match_wire(all, tap);
        party_destroy(all);
        free(tap);
    }
}

TEST(what_the_relays_cap_keeps_in_is_in_no_row) {
    party *all = party_empty(clean);
    all->relay_config.cap_bytes_per_s = 8000;
    wiretap *tap = tap_wires(all);
    profiled_lobby(all, 2, BATON_NAT_RANDOM);
    static const char shout[7000];
    for (int i = 0; i < 4; i++)
        assert_ok(baton_request(all->peers[1].session, "shout", shout, sizeof shout, NULL));
    run_for_ms(all, 1500);
    assert_all_match_wire(all, tap);
    assert_bytes_between(sent_as(&all->peers[1], BATON_TRAFFIC_REQUEST), 1000, 16000);
    party_destroy(all);
    free(tap);
}

TEST(requests_replies_and_messages_have_rows_by_name) {
    realm land = quiet_pair();
    party *all = land.all;
    const peer *a = &all->peers[0];
    const peer *b = &all->peers[1];
    static const char data[3000];
    for (int i = 0; i < 3; i++) assert_ok(baton_request(b->session, "dig", data, 100, NULL));
    assert_ok(baton_request(b->session, "build", data, 3000, NULL));
    assert_ok(baton_message(a->session, 0, "news", data, 50));
    assert_ok(baton_message_on(a->session, 2, 0, "news", data, 50));
    run_for_ms(all, 500);

    /* A kind, a welcome, a sequence and a length take a byte each. */
    assert_bytes(rows_of(b, BATON_TRAFFIC_REQUEST, 0, "dig").sent_bytes, 3 * (4 + 3 + 100));
    assert_bytes(rows_of(b, BATON_TRAFFIC_REQUEST, 0, "build").sent_bytes, 4 + 5 + 3000);
    assert_int_equal(rows_of(b, BATON_TRAFFIC_REQUEST, 0, "build").sent_count, 1);
    assert_bytes(rows_of(a, BATON_TRAFFIC_REQUEST, 0, "dig").received_bytes, 3 * (4 + 3 + 100));
    size_t tick_bytes = baton_tick(a->session) < 128 + 30 ? 1 : 2;
    assert_bytes(rows_of(a, BATON_TRAFFIC_REPLY, 0, "dig").sent_bytes, 3 * (3 + tick_bytes));
    assert_int_equal(rows_of(b, BATON_TRAFFIC_REPLY, 0, "dig").received_count, 3);
    size_t news_bytes = 2 * (2 + tick_bytes + 4 + 50) + 2;
    assert_bytes(rows_of(a, BATON_TRAFFIC_MESSAGE, 0, "news").sent_bytes, news_bytes);
    assert_bytes(rows_of(b, BATON_TRAFFIC_MESSAGE, 0, "news").received_bytes, news_bytes);
    for_each_live(each, all) assert_adds_up(each);
    fair_close(all);
}

TEST(names_past_the_limit_share_a_row) {
    realm land = quiet_pair();
    peer *b = &land.all->peers[1];
    for (int i = 0; i < BATON_MAX_TRAFFIC_NAMES + 20; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "<b>%d", i);
        ask(b, name);
    }
    run_for_ms(land.all, 1000);
    const peer *a = host_of(land.all);
    assert_int_equal(rows_of(a, BATON_TRAFFIC_REQUEST, 0, "<b>127").received_count, 1);
    assert_int_equal(rows_of(a, BATON_TRAFFIC_REQUEST, 0, "").received_count, 20);
    assert_int_equal(rows_of(a, BATON_TRAFFIC_REPLY, 0, "").sent_count, 20);
    assert_int_equal(rows_of(b, BATON_TRAFFIC_REQUEST, 0, "").sent_count, 20);
    assert_adds_up(a);
    fair_close(land.all);
}

TEST(a_session_at_rest_spends_only_on_signs_of_life) {
    realm land = quiet_pair();
    run_for_ms(land.all, 2000);
    const peer *a = &land.all->peers[0];
    const peer *b = &land.all->peers[1];
    /* An empty frame is its kind, 11 bits of number, a skip of up to 4 bits, and 2 more. */
    baton_traffic_row frames = rows_of(a, BATON_TRAFFIC_FRAMES, BATON_TRAFFIC_STREAM_VIEW, NULL);
    assert_in_range(frames.sent_count, 59, 61);
    assert_bytes_between(frames.sent_bytes, 3 * frames.sent_count, 4 * frames.sent_count);
    baton_traffic_row acks = rows_of(b, BATON_TRAFFIC_ACKS, 0, NULL);
    assert_in_range(acks.sent_count, 59, 61);
    /* Each short message has a byte of length. */
    assert_bytes(sent_as(a, BATON_TRAFFIC_FRAMING), frames.sent_count);
    assert_bytes(sent_as(a, 0),
                 frames.sent_bytes + (double)frames.sent_count + sent_as(a, BATON_TRAFFIC_PACKETS));
    assert_bytes(sent_as(b, 0),
                 acks.sent_bytes + (double)acks.sent_count + sent_as(b, BATON_TRAFFIC_PACKETS));

    assert_ok(baton_begin_load(a->session));
    run_for_ms(land.all, 1000);
    assert_in_range(rows_of(a, BATON_TRAFFIC_BEATS, 0, NULL).sent_count, 9, 12);
    assert_ok(baton_end_load(a->session));
    double books = sent_as(a, BATON_TRAFFIC_BOOKS);
    const peer *c = latecomer(land.all);
    assert_true(rows_of(a, BATON_TRAFFIC_JOINING, 0, NULL).received_bytes > 200 /* The schema. */);
    assert_true(sent_as(a, BATON_TRAFFIC_JOINING) > 64 /* A signed line. */);
    /* The newcomer is sent three seats' keys, and the other player one. */
    assert_true(sent_as(a, BATON_TRAFFIC_BOOKS) > books + 4 * BATON_KEY_BYTES);
    assert_int_equal(traffic_of(c).row_count, 0);
    fair_close(land.all);
}

static baton_traffic_row field_row(const peer *self, baton_traffic_stream stream,
                                   const char *name) {
    return rows_of(self, BATON_TRAFFIC_FIELD, stream, name);
}

TEST(each_field_is_charged_for_its_own_bits) {
    realm land = quiet_pair();
    const peer *a = &land.all->peers[0];
    const peer *b = &land.all->peers[1];
    baton_entity units[20];
    for (size_t i = 0; i < 20; i++) units[i] = realm_spawn(&land, UNIT, 0, 0);
    put_text(&land, units[0], LABEL, "twelve bytes");
    baton_random random;
    baton_random_seed(&random, 1);
    for (int tick = 0; tick < 120; tick++) {
        for (size_t i = 0; i < 20; i++) {
            put_int(&land, units[i], HEALTH, (int64_t)baton_random_below(&random, 1 << 16));
            put_int(&land, units[i], TRAP, tick);
            put_at(&land, units[i], (double)baton_tick(a->session) / 100);
        }
        run_for_ms(land.all, 17);
    }
    run_for_ms(land.all, 300);

    baton_traffic_row label = field_row(a, BATON_TRAFFIC_STREAM_VIEW, "Unit.label");
    assert_int_equal(label.field, land.fields[UNIT][LABEL]);
    assert_int_equal(label.type, land.types[UNIT]);
    assert_in_range(label.sent_count, 1, 4); /* It is repeated until it is acknowledged. */
    assert_bytes(label.sent_bytes, label.sent_count * (1 + 12));
    /* Sixteen random bits cannot be coded in fewer, and steady motion is predicted. */
    baton_traffic_row health = field_row(a, BATON_TRAFFIC_STREAM_VIEW, "Unit.health");
    assert_in_range(health.sent_count, 20 * 60, 20 * 66);
    assert_bytes_between(8 * health.sent_bytes, 16 * health.sent_count, 20 * health.sent_count);
    baton_traffic_row place = field_row(a, BATON_TRAFFIC_STREAM_VIEW, "Unit.place");
    assert_bytes_between(8 * place.sent_bytes, 1, 4 * place.sent_count);
    baton_traffic_row ids = rows_of(a, BATON_TRAFFIC_ENTITIES, BATON_TRAFFIC_STREAM_VIEW, "Unit");
    assert_int_equal(ids.sent_count, health.sent_count);
    assert_bytes_between(8 * ids.sent_bytes, ids.sent_count / 4, 2 * ids.sent_count);
    assert_int_equal(field_row(a, 0, "Unit.trap").sent_count, 0);

    /* The decoder, which counts for itself, finds the same. */
    static const char *const names[] = {"Unit.label", "Unit.health", "Unit.place", "Unit"};
    for (size_t i = 0; i < 4; i++) {
        baton_traffic_row sent = rows_of(a, 0, BATON_TRAFFIC_STREAM_VIEW, names[i]);
        baton_traffic_row came = rows_of(b, 0, BATON_TRAFFIC_STREAM_VIEW, names[i]);
        assert_true(sent.sent_bytes == came.received_bytes);
        assert_int_equal(sent.sent_count, came.received_count);
    }
    assert_adds_up(a);
    fair_close(land.all);
}

TEST(an_owners_writes_are_charged_by_field) {
    realm land = quiet_pair();
    peer *a = &land.all->peers[0];
    const peer *b = &land.all->peers[1];
    baton_entity boat = spawn(a, wares_of(land.all)->boat, player_of(b));
    assert_ok(baton_count_traffic(a->session, false));
    assert_ok(baton_count_traffic(b->session, false));
    run_for_ms(land.all, 500);
    for_each_live(each, land.all) profiled(each);
    assert_ok(baton_set_int(world_of(b), boat, wares_of(land.all)->boat_sail, 1 << 22));
    run_for_ms(land.all, 500);
    baton_traffic_row sail = field_row(b, BATON_TRAFFIC_STREAM_OWNER, "Boat.sail");
    assert_in_range(sail.sent_count, 1, 4);
    assert_bytes(sail.sent_bytes, 4 * sail.sent_count); /* 24 bits, as a varint. */
    assert_bytes(rows_of(b, BATON_TRAFFIC_FRAMES, BATON_TRAFFIC_STREAM_OWNER, NULL).sent_bytes,
                 3 * sail.sent_count); /* A kind, a welcome and a revision. */
    assert_int_equal(rows_of(b, BATON_TRAFFIC_ENTITIES, 0, "Boat").sent_count, sail.sent_count);
    assert_true(field_row(a, BATON_TRAFFIC_STREAM_OWNER, "Boat.sail").received_bytes ==
                sail.sent_bytes);
    assert_adds_up(b);
    fair_close(land.all);
}

TEST(a_compressed_frame_is_scaled_to_what_went_out) {
    realm land = realm_empty(clean);
    land.all->market.still = true;
    wiretap *tap = tap_wires(land.all);
    add_profiled(land.all, 1);
    char text[1000] = {0};
    memset(text, 'a', sizeof text - 1);
    for (size_t i = 0; i < 200; i++) put_text(&land, realm_spawn(&land, UNIT, 0, 0), LABEL, text);
    add_profiled(land.all, 1);
    run_for_ms(land.all, 1000);
    assert_all_match_wire(land.all, tap);
    baton_traffic_row mirrored =
        field_row(&land.all->peers[0], BATON_TRAFFIC_STREAM_MIRROR, "Unit.label");
    assert_int_equal(mirrored.sent_count, 200);
    assert_bytes_between(mirrored.sent_bytes, 100, 4000);
    assert_bytes(
        field_row(&land.all->peers[1], BATON_TRAFFIC_STREAM_VIEW, "Unit.label").received_bytes,
        200 * (2 + 999));
    fair_close(land.all);
    free(tap);
}

TEST(transfers_and_resends_have_their_own_rows) {
    for (int lossy = 0; lossy < 2; lossy++) {
        party *all = party_of(2, clean);
        cargo_attach(all);
        all->market.still = true;
        set_network(all, 20, lossy ? 0.1 : 0);
        peer *b = profiled(&all->peers[1]);
        const consignment *sent = ship(b, NULL, "noise", 200000);
        run_for_ms(all, 100);
        assert_bytes_between(sent_as(b, BATON_TRAFFIC_TRANSFERS), 1, 100000);
        run_until(all, sent->outcome == BATON_TRANSFER_DONE, 30000);
        assert_bytes_between(sent_as(b, BATON_TRAFFIC_TRANSFERS), 200000, 200200);
        assert_bytes_between(sent_as(b, BATON_TRAFFIC_RESENDS), lossy ? 10000 : 0,
                             lossy ? 60000 : 200);
        assert_adds_up(b);
        cargo_close(all);
    }
}

TEST(it_counts_only_while_it_is_on_and_owns_up_to_what_was_queued_before) {
    party *all = party_of(2, rough(1));
    peer *b = &all->peers[1];
    static const char data[60000];
    assert_ok(baton_request(b->session, "early", data, sizeof data, NULL));
    run_for_ms(all, 20);
    uint64_t bytes = 0;
    for (int spell = 0; spell < 3; spell++) {
        uint64_t before = counters_of(profiled(profiled(b))).bytes_sent;
        run_for_ms(all, 50);
        bytes += counters_of(b).bytes_sent - before;
        assert_ok(baton_count_traffic(b->session, false));
        run_for_ms(all, 50);
    }
    assert_false(traffic_of(b).on);
    assert_bytes(sent_as(b, 0), bytes);
    assert_in_range(traffic_of(b).profiled_us, 100000, 200000);
    assert_true(sent_as(b, BATON_TRAFFIC_UNTRACED) > 0);
    assert_bytes(sent_as(b, BATON_TRAFFIC_REQUEST), 0);
    run_until(all, b->events[BATON_EVENT_REPLY], 10000);
    double untraced = sent_as(profiled(b), BATON_TRAFFIC_UNTRACED);
    run_for_ms(all, 500);
    assert_true(sent_as(b, BATON_TRAFFIC_UNTRACED) == untraced);
    assert_adds_up(b);
    party_destroy(all);
}

/* It refuses every block that is asked for while `context` says so. */
static void *resize_unless_refusing(void *context, void *block, size_t bytes) {
    if (bytes) return *(const bool *)context ? NULL : realloc(block, bytes);
    free(block);
    return NULL;
}

TEST(without_memory_for_its_labels_it_still_adds_up_and_play_goes_on) {
    bool refusing = false;
    baton_allocator allocator = {&refusing, resize_unless_refusing};
    party *all = party_empty(clean);
    all->market.still = true;
    peer *a = party_add(all);
    a->config.allocator = &allocator;
    host(a);
    party_fill(all, 2);
    refusing = true;
    assert_fails(baton_count_traffic(a->session, true), BATON_ERROR_MEMORY, "");
    assert_false(traffic_of(a).on);
    refusing = false;
    profiled(a);
    refusing = true;
    run_for_ms(all, 300);
    refusing = false;
    double untraced = sent_as(a, BATON_TRAFFIC_UNTRACED);
    run_for_ms(all, 300);
    assert_true(untraced > 0 && sent_as(a, BATON_TRAFFIC_UNTRACED) == untraced);
    assert_true(sent_as(a, BATON_TRAFFIC_FRAMES) > 0);
    assert_adds_up(a);
    assert_story(&all->peers[1], "");
    party_destroy(all);
}

static void run_backwards(void *calls, size_t count, void (*job)(void *jobs, size_t i),
                          void *jobs) {
    ++*(size_t *)calls;
    while (count-- > 0) job(jobs, count);
}

/* Returns a hash of every datagram, and sets what the cart's position cost. */
static uint64_t play_crowded(bool on, size_t *calls, double *cart_bytes) {
    party *all = party_empty(rough(3));
    wiretap *tap = tap_wires(all);
    host(party_add(all));
    const peer *a = on ? profiled(&all->peers[0]) : &all->peers[0];
    if (calls) assert_ok(baton_set_parallel_for(a->session, run_backwards, calls));
    party_fill(all, 8);
    for_each_live(each, all) assert_ok(baton_count_traffic(each->session, on));
    shop_for_ms(all, 500);
    if (on) assert_matches_wire(a, tap);
    *cart_bytes = field_row(a, 0, "Cart.position").sent_bytes;
    uint64_t hash = tap->hash;
    party_destroy(all);
    free(tap);
    return hash;
}

TEST(it_changes_no_datagram_and_jobs_change_no_row) {
    double cart_bytes[3];
    size_t calls = 0;
    uint64_t hash = play_crowded(false, NULL, &cart_bytes[0]);
    assert_int_equal(play_crowded(true, NULL, &cart_bytes[1]), hash);
    assert_int_equal(play_crowded(true, &calls, &cart_bytes[2]), hash);
    assert_true(calls > 20);
    assert_true(cart_bytes[0] == 0 && cart_bytes[1] > 0 && cart_bytes[1] == cart_bytes[2]);
}

TEST(pulses_are_counted_once_the_game_is_back) {
    party *all = fair_empty(clean);
    wiretap *tap = tap_wires(all);
    add_profiled(all, 2);
    const peer *b = &all->peers[1];
    assert_ok(baton_sim_stall(all->sim, b->machine));
    run_for_ms(all, 600);
    assert_ok(baton_sim_resume(all->sim, b->machine));
    run_for_ms(all, 50);
    assert_true(sent_as(b, BATON_TRAFFIC_PULSES) > 0);
    assert_matches_wire(b, tap);
    fair_close(all);
    free(tap);
}

TEST(bad_arguments_are_named) {
    party *all = party_of(1, clean);
    const baton_session *session = all->peers[0].session;
    baton_traffic_row row = {.size = sizeof row};
    assert_fails(baton_count_traffic(NULL, true), BATON_ERROR_ARGUMENT, "session");
    assert_fails(baton_describe_traffic_row(session, 0, &row), BATON_ERROR_NOT_FOUND, "has 0 rows");
    assert_fails(baton_get_traffic_status(session, NULL), BATON_ERROR_ARGUMENT, "is NULL");
    assert_string_equal(baton_traffic_kind_name(BATON_TRAFFIC_RELAYING), "relaying");
    assert_null(baton_traffic_kind_name((baton_traffic_kind)(BATON_TRAFFIC_UNTRACED + 1)));
    assert_string_equal(baton_traffic_stream_name(BATON_TRAFFIC_STREAM_OWNER), "owner");
    party_destroy(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_adds_up_through_a_late_join_and_a_takeover),
        cmocka_unit_test(it_adds_up_by_way_of_a_relay_and_on_punched_routes),
        cmocka_unit_test(what_the_relays_cap_keeps_in_is_in_no_row),
        cmocka_unit_test(requests_replies_and_messages_have_rows_by_name),
        cmocka_unit_test(names_past_the_limit_share_a_row),
        cmocka_unit_test(a_session_at_rest_spends_only_on_signs_of_life),
        cmocka_unit_test(each_field_is_charged_for_its_own_bits),
        cmocka_unit_test(an_owners_writes_are_charged_by_field),
        cmocka_unit_test(a_compressed_frame_is_scaled_to_what_went_out),
        cmocka_unit_test(transfers_and_resends_have_their_own_rows),
        cmocka_unit_test(it_counts_only_while_it_is_on_and_owns_up_to_what_was_queued_before),
        cmocka_unit_test(without_memory_for_its_labels_it_still_adds_up_and_play_goes_on),
        cmocka_unit_test(it_changes_no_datagram_and_jobs_change_no_row),
        cmocka_unit_test(pulses_are_counted_once_the_game_is_back),
        cmocka_unit_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
