/* Who holds a code: after a takeover, a restart of the relay, or a change of its key. */
#include "plaza.h"

static const uint8_t other_secret[BT_KEY_BYTES] = {7};

typedef struct scene {
    plaza *p;
    bt_proof proof;
    caller *host, *heir, *guest;
    bt_code code;
} scene;

static scene set_scene(void) {
    scene s = {.p = plaza_open((baton_relay_config){0}, 0.05), .proof = dynasty_found()};
    s.host = plaza_host_with(s.p, 0, NULL, &s.proof);
    s.code = s.host->status->code;
    s.heir = plaza_join(s.p, 1, s.code.text);
    s.guest = plaza_join(s.p, 2, s.code.text);
    return s;
}

static void end_scene(scene *s) {
    dynasty_free(&s->proof);
    plaza_close(s->p);
}

static void take_over(scene *s) {
    assert_ok(baton_sim_crash(s->p->sim, s->host->machine));
    dynasty_elect(&s->proof, 1, 0x1C);
    assert_ok(bt_tether_host(s->heir->tether, NULL, &s->proof));
}

static void assert_holds(const scene *s, const caller *holder) {
    assert_placed(holder);
    assert_true(holder->status->hosting);
    assert_string_equal(holder->status->code.text, s->code.text);
    assert_placed(s->guest);
    assert_true(bt_key_equal(&s->guest->status->host, &holder->identity.key));
    assert_true(plaza_reaches(s->p, s->guest, holder));
}

TEST(the_code_follows_an_elected_successor) {
    scene s = set_scene();
    take_over(&s);
    assert_true(plaza_reaches(s.p, s.guest, s.heir));
    plaza_run_ms(s.p, 500);
    assert_holds(&s, s.heir);
    const caller *newcomer = plaza_join(s.p, 3, s.code.text);
    assert_true(bt_key_equal(&newcomer->status->host, &s.heir->identity.key));
    assert_true(bt_key_equal(&newcomer->status->session_key, &s.host->identity.key));
    assert_int_equal(plaza_count(s.p, "takeovers"), 1);
    end_scene(&s);
}

TEST(a_claim_without_the_votes_leaves_a_guest) {
    scene s = set_scene();
    dynasty_elect(&s.proof, 1, 0);
    assert_ok(bt_tether_host(s.heir->tether, NULL, &s.proof));
    plaza_run_ms(s.p, 5000);
    assert_holds(&s, s.host);
    assert_placed(s.heir);
    assert_false(s.heir->status->hosting);
    end_scene(&s);
}

TEST(a_stranger_who_asks_for_a_code_gets_another) {
    scene s = set_scene();
    const caller *stranger = plaza_host_with(s.p, 9, &s.code, NULL);
    assert_placed(stranger);
    assert_string_not_equal(stranger->status->code.text, s.code.text);
    assert_refused(plaza_host_with(s.p, 8, NULL, &s.proof), "could not confirm");
    assert_holds(&s, s.host);
    end_scene(&s);
}

TEST(a_host_that_drops_and_hosts_again_leaves_the_old_code_to_its_successor) {
    scene s = set_scene();
    take_over(&s);
    const caller *again = plaza_host(s.p, 0);
    assert_string_not_equal(again->status->code.text, s.code.text);
    plaza_run_ms(s.p, 15000);
    assert_holds(&s, s.heir);
    assert_true(again->status->hosting);
    end_scene(&s);
}

TEST(with_no_successor_the_old_code_leads_to_a_refusal) {
    plaza *p = plaza_open((baton_relay_config){0}, 0);
    const caller *host = plaza_host(p, 0);
    assert_ok(baton_sim_crash(p->sim, host->machine));
    const caller *again = plaza_host(p, 0);
    assert_false(plaza_reaches(p, plaza_join(p, 1, host->status->code.text), again));
    caller_leave(&p->callers[2]);
    plaza_run_ms(p, 3000);
    assert_refused(plaza_join(p, 2, host->status->code.text), "no lobby");
    plaza_run_ms(p, 40000);
    assert_int_equal(plaza_count(p, "lobbies"), 1);
    plaza_close(p);
}

TEST(a_lobby_that_no_one_claims_is_closed) {
    scene s = set_scene();
    caller_leave(s.host);
    plaza_run_ms(s.p, 29000);
    assert_false(s.guest->status->host_present);
    assert_true(plaza_reaches(s.p, s.guest, s.heir));
    plaza_run_ms(s.p, 2000);
    assert_int_equal(s.guest->status->state, BT_TETHER_CONNECTING);
    assert_int_equal(plaza_count(s.p, "closed_hostless"), 2);
    end_scene(&s);
}

static void restart(plaza *p, unsigned down_ms) {
    plaza_stop_relay(p);
    plaza_run_ms(p, down_ms);
    plaza_start_relay(p);
}

TEST(members_that_are_sending_are_back_soon_after_a_restart) {
    scene s = set_scene();
    plaza_run_ms(s.p, 1000);
    restart(s.p, 0);
    for (int i = 0; i < 12; i++) {
        caller_send(s.host, s.guest, 100);
        plaza_reaches(s.p, s.guest, s.host);
    }
    assert_int_equal(s.guest->status->places, 2);
    assert_holds(&s, s.host);
    end_scene(&s);
}

TEST(a_successor_gets_the_code_back_after_a_long_outage) {
    scene s = set_scene();
    plaza_stop_relay(s.p);
    take_over(&s);
    restart(s.p, 60000);
    plaza_run_ms(s.p, 6000);
    assert_holds(&s, s.heir);
    end_scene(&s);
}

TEST(a_long_chain_of_hosts_is_proved_whole_after_a_restart) {
    scene s = set_scene();
    plaza_stop_relay(s.p);
    for (int i = 0; i < 50; i++) dynasty_elect(&s.proof, 1, 0x1C);
    take_over(&s);
    restart(s.p, 0);
    plaza_run_ms(s.p, 9000);
    assert_holds(&s, s.heir);
    assert_true(bt_key_equal(&s.heir->status->session_key, &s.host->identity.key));
    end_scene(&s);
}

TEST(a_title_takes_the_code_back_from_whoever_came_first) {
    scene s = set_scene();
    assert_ok(baton_sim_pause(s.p->sim, s.host->machine));
    restart(s.p, 0);
    const caller *early = plaza_host_with(s.p, 9, &s.code, NULL);
    assert_string_equal(early->status->code.text, s.code.text);
    plaza_run_ms(s.p, 4000);
    assert_contains(s.guest->status->sentence, "another session's");
    assert_ok(baton_sim_resume(s.p->sim, s.host->machine));
    plaza_run_ms(s.p, 8000);
    assert_holds(&s, s.host);
    assert_string_not_equal(early->status->code.text, s.code.text);
    end_scene(&s);
}

TEST(only_a_relay_that_has_just_started_gives_a_code_for_the_asking) {
    scene s = set_scene();
    s.p->config.secret = other_secret;
    restart(s.p, 0);
    plaza_run_ms(s.p, 120000);
    assert_holds(&s, s.host);
    const caller *late = plaza_host_with(s.p, 9, &(bt_code){"QK7RM"}, NULL);
    assert_string_not_equal(late->status->code.text, "QK7RM");
    end_scene(&s);
}

TEST(a_new_key_ends_no_lobby_and_seals_its_titles_anew) {
    scene s = set_scene();
    assert_ok(baton_relay_set_secret(s.p->relay, other_secret));
    const caller *newcomer = plaza_join(s.p, 3, s.code.text);
    assert_false(bt_key_equal(&newcomer->status->relay_key, &s.host->status->relay_key));
    plaza_run_ms(s.p, 1000);
    assert_int_equal(s.host->status->places, 1);
    assert_holds(&s, s.host);

    assert_ok(baton_sim_pause(s.p->sim, s.host->machine));
    s.p->config.secret = other_secret;
    restart(s.p, 0);
    plaza_run_ms(s.p, 121000);
    assert_ok(baton_sim_resume(s.p->sim, s.host->machine));
    plaza_run_ms(s.p, 8000);
    assert_holds(&s, s.host);
    end_scene(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_code_follows_an_elected_successor),
        cmocka_unit_test(a_claim_without_the_votes_leaves_a_guest),
        cmocka_unit_test(a_stranger_who_asks_for_a_code_gets_another),
        cmocka_unit_test(a_host_that_drops_and_hosts_again_leaves_the_old_code_to_its_successor),
        cmocka_unit_test(with_no_successor_the_old_code_leads_to_a_refusal),
        cmocka_unit_test(a_lobby_that_no_one_claims_is_closed),
        cmocka_unit_test(members_that_are_sending_are_back_soon_after_a_restart),
        cmocka_unit_test(a_successor_gets_the_code_back_after_a_long_outage),
        cmocka_unit_test(a_long_chain_of_hosts_is_proved_whole_after_a_restart),
        cmocka_unit_test(a_title_takes_the_code_back_from_whoever_came_first),
        cmocka_unit_test(only_a_relay_that_has_just_started_gives_a_code_for_the_asking),
        cmocka_unit_test(a_new_key_ends_no_lobby_and_seals_its_titles_anew),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
