/* What a member is sent: interest, the budget, and when it next needs a frame. */
#include "fair.h"

typedef struct field_trip {
    party *all;
    baton_type post;
    baton_field place;
} field_trip;

static field_trip declare_posts(void) {
    field_trip trip = {.all = fair_empty(rough(1))};
    baton_type_config post = {.size = sizeof post, .name = "Post"};
    baton_field_config place = {.size = sizeof place,
                                .name = "place",
                                .kind = BATON_KIND_VEC2,
                                .precision = 0.01,
                                .position = 1};
    assert_ok(baton_schema_add_type(trip.all->market.schema, &post, &trip.post));
    assert_ok(baton_schema_add_field(trip.all->market.schema, trip.post, &place, &trip.place));
    return trip;
}

static void put(const field_trip *trip, baton_entity post, double x) {
    assert_ok(baton_set_vec2(world_of(host_of(trip->all)), post, trip->place, &(baton_vec2){x, 0}));
}

TEST(interest_holds_for_a_late_joiner_and_under_the_next_host) {
    field_trip trip = declare_posts();
    party *all = trip.all;
    all->rules.interest_radius = 25;
    fair_fill(all, 4);
    for (int x = 0; x < 1000; x += 10) put(&trip, spawn(host_of(all), trip.post, 0), x);
    peer *walker = latecomer(all);
    assert_int_equal(baton_count(world_of(walker), trip.post), 0);

    baton_entity own = spawn(host_of(all), trip.post, player_of(walker));
    put(&trip, own, 500);
    assert_views_agree(all);
    assert_int_equal(baton_count(world_of(walker), trip.post), 1 + 5);

    run_for_ms(all, 500);
    assert_int_equal(baton_count(world_of(lose_host(all)), trip.post), 101);
    put(&trip, own, 0);
    assert_views_agree(all);
    assert_int_equal(baton_count(world_of(walker), trip.post), 1 + 3);
    fair_close(all);
}

TEST(a_view_keeps_to_its_budget_and_still_becomes_whole) {
    field_trip trip = declare_posts();
    party *all = trip.all;
    all->rules.budget_bytes_per_s = 4000;
    fair_fill(all, 4);
    all->market.still = true;
    const peer *member = commoner_of(all);
    for (size_t i = 0; i < 4000; i++) {
        put(&trip, spawn(host_of(all), trip.post, 0), baton_random_unit(&all->market.random) * 1e6);
    }
    uint64_t before = counters_of(member).state_bytes_received;
    run_for_ms(all, 2000);
    assert_in_range(counters_of(member).state_bytes_received - before, 4000, 9000);
    assert_in_range(baton_count(world_of(member), trip.post), 1, 3999);

    lose_host(all);
    run_until(all, baton_count(world_of(member), trip.post) == 4000, 15000);
    assert_views_agree(all);
    fair_close(all);
}

static void check_deadline(peer *self) {
    size_t *frames_due_at_once = self->party->context;
    uint64_t now_us = baton_transport_now_us(self->transport);
    uint64_t deadline_us = baton_next_deadline_us(self->session);
    assert_true(deadline_us <= now_us + 100000);
    *frames_due_at_once += deadline_us <= now_us;
}

TEST(the_deadline_is_never_far_off_and_never_stays_in_the_past) {
    party *all = party_of(3, rough(2));
    size_t frames_due_at_once = 0;
    all->context = &frames_due_at_once;
    all->after_frame = check_deadline;
    crash(host_of(all));
    run_for_ms(all, 3000);
    crash(host_of(all));
    run_for_ms(all, 8000);
    assert_in_range(frames_due_at_once, 0, 20);
    party_destroy(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interest_holds_for_a_late_joiner_and_under_the_next_host),
        cmocka_unit_test(a_view_keeps_to_its_budget_and_still_becomes_whole),
        cmocka_unit_test(the_deadline_is_never_far_off_and_never_stays_in_the_past),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
