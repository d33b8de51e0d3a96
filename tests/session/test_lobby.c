/* Hosting with a code, joining by it, and what the relay's answers look like to a game. */
#include "lobbies.h"
#include "session/allegiance.h"
#include "session/courier.h"
#include "session/state.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

typedef struct text {
    char is[512];
} text;

static text copy_of(const char *original) {
    text copy;
    assert_non_null(original);
    (void)snprintf(copy.is, sizeof copy.is, "%s", original);
    return copy;
}

static text code_of(const peer *self) {
    return copy_of(baton_lobby_code(self->session));
}

static baton_lobby_state state_of(const peer *self) {
    return baton_lobby_state_of(self->session, NULL);
}

static peer *admit(party *all, const char *code, baton_nat nat) {
    peer *newcomer = party_add_behind(all, nat);
    join_lobby(newcomer, code);
    run_until(all, newcomer->events[BATON_EVENT_JOINED], 8000);
    return newcomer;
}

static void assert_refused(peer *self, const char *words) {
    run_until(self->party, self->over, 22000);
    assert_story(self, "refused");
    assert_contains(self->last_reason, words);
}

TEST(a_code_works_however_it_is_typed_and_every_member_knows_it) {
    party *all = lobby_of(1, rough(1), BATON_NAT_ORDINARY);
    const peer *first = host_of(all);
    text code = code_of(first);
    assert_int_equal(strlen(code.is), 5);
    assert_contains(first->log, code.is);
    assert_true(first->events[BATON_EVENT_LOBBY] > 0);

    text typed[3];
    (void)snprintf(typed[0].is, sizeof typed->is, " %.2s-%s ", code.is, code.is + 2);
    for (char *at = typed[0].is; *at; at++) *at = (char)tolower(*at);
    (void)snprintf(typed[1].is, sizeof typed->is, "relay://%s/%s", all->relay_address, code.is);
    typed[2] = copy_of(baton_lobby_invite(first->session));
    for (size_t i = 0; i < 3; i++) {
        const peer *guest = admit(all, typed[i].is, BATON_NAT_ORDINARY);
        assert_string_equal(code_of(guest).is, code.is);
        assert_string_equal(baton_lobby_invite(guest->session), typed[2].is);
    }
    assert_views_agree(all);
    party_destroy(all);
}

TEST(the_code_and_the_invite_outlive_two_hosts_behind_either_nat) {
    for (baton_nat nat = BATON_NAT_ORDINARY; nat <= BATON_NAT_RANDOM; nat++) {
        party *all = lobby_of(3, rough(nat), nat);
        text ways[] = {code_of(host_of(all)), copy_of(baton_lobby_invite(host_of(all)->session))};
        for (size_t i = 0; i < 2; i++) {
            peer *old = host_of(all);
            const peer *heir = heir_of(all, 0);
            forget_stories(all);
            crash(old);
            admit(all, ways[i].is, nat);
            assert_ptr_equal(host_of(all), heir);
            assert_contains(heir->story, "resume");
            assert_int_equal(heir->events[BATON_EVENT_ADRIFT], 0);
            assert_string_equal(code_of(heir).is, ways[0].is);
            run_until(all, is_in_order(all), 8000);
            run_for_ms(all, 2000);
        }
        assert_views_agree(all);
        party_destroy(all);
    }
}

TEST(a_host_that_leaves_passes_the_code_on_and_can_come_back_by_it) {
    party *all = lobby_of(2, rough(1), BATON_NAT_RANDOM);
    peer *first = host_of(all);
    text code = code_of(first);
    baton_player player = player_of(first);
    assert_ok(baton_leave(first->session));
    run_until(all, first->over && host_of(all), 3000);
    join_lobby(first, code.is);
    run_until(all, first->events[BATON_EVENT_JOINED], 5000);
    assert_int_equal(player_of(first), player);
    party_destroy(all);
}

TEST(a_region_letter_finds_its_relay_in_a_list) {
    party *all = party_empty(rough(1));
    all->relay_config.region = "E";
    start_relay(all);
    char list[128];
    (void)snprintf(list, sizeof list, "U=10.9.9.9:1, E=%s", all->relay_address);
    peer *first = party_add(all);
    first->lobby = (baton_lobby_config){.relay = list, .region = "e"};
    host_lobby(first);
    run_until(all, state_of(first) == BATON_LOBBY_OPEN, 3000);
    assert_int_equal(strlen(code_of(first).is), 6);
    peer *guest = party_add(all);
    guest->lobby.relay = list;
    join_lobby(guest, code_of(first).is);
    run_until(all, guest->events[BATON_EVENT_JOINED], 5000);
    party_destroy(all);
}

TEST(a_join_that_fails_says_why) {
    party *all = lobby_of(1, rough(1), BATON_NAT_NONE);
    peer *guest = party_add(all);
    join_lobby(guest, "qk7rm");
    assert_int_equal(state_of(guest), BATON_LOBBY_CONNECTING);
    assert_null(baton_lobby_code(guest->session));
    assert_refused(guest, "no lobby QK7RM");

    text invite = copy_of(baton_lobby_invite(host_of(all)->session));
    char *digit = invite.is + strlen(invite.is) - 1;
    *digit = *digit == '0' ? '1' : '0';
    join_lobby(guest, invite.is);
    assert_refused(guest, "invite");

    (void)snprintf(invite.is, sizeof invite.is, "relay://%064d@%s/%s", 7, all->relay_address,
                   code_of(host_of(all)).is);
    join_lobby(guest, invite.is);
    assert_refused(guest, "the key that was pinned");

    join_address(guest, all->relay_address);
    assert_refused(guest, "this is a relay");

    char host_address[BATON_ADDRESS_TEXT_BYTES];
    baton_sim_address_text(all->sim, host_of(all)->machine, PARTY_PORT, host_address,
                           sizeof host_address);
    (void)snprintf(invite.is, sizeof invite.is, "relay://%s/QK7RM", host_address);
    join_lobby(guest, invite.is);
    assert_refused(guest, "It may be a game's host");

    crash_relay(all);
    join_lobby(guest, code_of(host_of(all)).is);
    assert_refused(guest, "never answered");
    party_destroy(all);
}

/* A relay that lies is played by pinning another key behind the tether's back. */
TEST(a_full_invite_tells_nothing_to_a_host_that_cannot_prove_itself) {
    party *all = lobby_of(1, rough(1), BATON_NAT_NONE);
    const peer *impostor = host_of(all);
    peer *guest = party_add(all);
    join_lobby(guest, code_of(impostor).is);
    guest->session->venue.invite.pinned = true;
    guest->session->venue.invite.session_key = (bt_key){{1}};
    run_until(all, impostor->session->callers.all.count, 3000);
    run_for_ms(all, 1000);
    const bt_caller *caller = impostor->session->callers.all.items;
    bt_send_proof(impostor->session, caller->link);
    bt_write_proof(bt_compose(impostor->session, BT_MESSAGE_DESCENT), &impostor->session->proof,
                   BT_MAX_DEEDS);
    assert_true(bt_post(impostor->session, caller->link, BT_CHANNEL_CONTROL));
    run_for_ms(all, 3000);
    assert_true(caller->process && !caller->joined_us);
    assert_refused(guest, "the invite's session");
    party_destroy(all);
}

TEST(one_with_a_full_invite_follows_a_side_whose_host_it_has_never_heard_of) {
    party *all = party_empty(rough(1));
    all->rules.heirs = 1;
    all->rules.timeout_ms = 30000;
    lobby_fill(all, 1, BATON_NAT_RANDOM);
    peer *first = host_of(all);
    text invite = copy_of(baton_lobby_invite(first->session));
    all->rules.kind = BATON_MEMBER_GUEST;
    const peer *sleeper = admit(all, invite.is, BATON_NAT_RANDOM);
    assert_ok(baton_sim_pause(all->sim, sleeper->machine));
    run_for_ms(all, 2000);
    all->rules.kind = BATON_MEMBER_PLAYER;
    const peer *stranger = admit(all, invite.is, BATON_NAT_RANDOM);
    run_for_ms(all, 2500);
    crash_relay(all);
    crash(first);
    run_until(all, stranger->events[BATON_EVENT_ADRIFT], 5000);
    start_relay(all);
    assert_ok(baton_sim_resume(all->sim, sleeper->machine));
    run_until(all, status_of(sleeper).host == player_of(stranger) && is_playing(sleeper), 20000);
    party_destroy(all);
}

TEST(a_guest_that_came_by_address_enters_the_lobby_only_when_it_loses_the_host) {
    party *all = lobby_of(3, rough(1), BATON_NAT_NONE);
    peer *guest = party_add_behind(all, BATON_NAT_RANDOM);
    guest->config.kind = BATON_MEMBER_GUEST;
    join(guest, host_of(all));
    run_for_ms(all, 4000);
    assert_null(guest->session->venue.tether);
    crash(host_of(all));
    run_until(all, status_of(guest).epoch == 2 && is_playing(guest), 5000);
    party_destroy(all);
}

TEST(a_burst_over_the_cap_arrives_without_anyone_being_expelled) {
    party *all = party_empty(rough(1));
    all->relay_config.cap_bytes_per_s = 20000;
    lobby_fill(all, 2, BATON_NAT_RANDOM);
    static uint8_t noise[40000];
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)baton_random_next(&all->market.random);
    for (int i = 0; i < 4; i++) {
        assert_ok(baton_message(host_of(all)->session, 0, "noise", noise, sizeof noise));
    }
    uint64_t began_ms = now_ms(all);
    run_until(all, all->peers[1].events[BATON_EVENT_MESSAGE] == 4, 30000);
    assert_true(now_ms(all) - began_ms > 4 * sizeof noise / 20);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(state_of(&all->peers[i]), BATON_LOBBY_OPEN);
        assert_story(&all->peers[i], "");
    }
    party_destroy(all);
}

TEST(a_joiner_waits_in_words_while_a_reserved_server_wakes) {
    party *all = party_empty(rough(1));
    start_relay(all);
    peer *server = party_add_behind(all, BATON_NAT_ORDINARY);
    server->config.kind = BATON_MEMBER_SERVER;
    char key[BATON_KEY_TEXT_BYTES];
    assert_ok(baton_public_key(server->secret, key));
    assert_ok(baton_relay_set_reservations(all->relay, (const char *[]){"QK7RM"},
                                           (const char *[]){key}, 1, NULL));

    peer *guest = party_add_behind(all, BATON_NAT_ORDINARY);
    join_lobby(guest, "QK7RM");
    run_for_ms(all, 25000);
    const char *sentence;
    assert_int_equal(baton_lobby_state_of(guest->session, &sentence), BATON_LOBBY_STARTING);
    assert_contains(sentence, "QK7RM");
    host_lobby(server);
    run_until(all, guest->events[BATON_EVENT_JOINED], 5000);
    assert_string_equal(code_of(server).is, "QK7RM");
    party_destroy(all);
}

TEST(a_host_plays_on_without_a_lobby_and_can_ask_again) {
    party *all = party_empty(rough(1));
    start_relay(all);
    crash_relay(all);
    peer *first = party_add(all);
    host_lobby(first);
    party_fill(all, 2);
    run_until(all, state_of(first) == BATON_LOBBY_REFUSED, 11000);
    assert_contains(first->log, "never answered");
    assert_null(baton_lobby_code(first->session));

    start_relay(all);
    assert_ok(baton_open_lobby(first->session, &first->lobby));
    run_until(all, baton_lobby_code(all->peers[1].session), 3000);
    admit(all, code_of(&all->peers[1]).is, BATON_NAT_RANDOM);
    assert_int_equal(first->events[BATON_EVENT_HOLD] + all->peers[1].events[BATON_EVENT_HOLD], 0);
    party_destroy(all);
}

TEST(a_host_keeps_asking_for_a_lobby_and_says_so_once) {
    party *all = party_empty(rough(1));
    start_relay(all);
    crash_relay(all);
    peer *server = party_add(all);
    server->config.kind = BATON_MEMBER_SERVER;
    host_lobby(server);
    run_until(all, state_of(server) == BATON_LOBBY_REFUSED, 11000);
    run_for_ms(all, 25000);
    assert_int_equal(server->events[BATON_EVENT_LOBBY], 2);
    start_relay(all);
    run_until(all, state_of(server) == BATON_LOBBY_OPEN, 20000);
    party_destroy(all);
}

TEST(when_the_relay_restarts_direct_links_play_on_and_the_code_comes_back) {
    party *all = lobby_of(3, rough(1), BATON_NAT_ORDINARY);
    text code = code_of(host_of(all));
    crash_relay(all);
    run_for_ms(all, 15000);
    assert_int_equal(state_of(host_of(all)), BATON_LOBBY_CONNECTING);
    start_relay(all);
    run_until(all, state_of(host_of(all)) == BATON_LOBBY_OPEN, 5000);
    assert_string_equal(code_of(host_of(all)).is, code.is);
    for (size_t i = 0; i < 3; i++) assert_story(&all->peers[i], "");
    admit(all, code.is, BATON_NAT_RANDOM);
    assert_views_agree(all);
    party_destroy(all);
}

TEST(a_takeover_while_the_relay_is_down_keeps_the_code) {
    party *all = lobby_of(3, rough(1), BATON_NAT_ORDINARY);
    text code = code_of(host_of(all));
    const peer *heir = heir_of(all, 0);
    crash_relay(all);
    crash(host_of(all));
    run_until(all, host_of(all) == heir, 2500);
    start_relay(all);
    run_for_ms(all, 5000);
    admit(all, code.is, BATON_NAT_ORDINARY);
    party_destroy(all);
}

TEST(a_relayed_session_survives_a_quick_restart_of_the_relay) {
    party *all = lobby_of(3, rough(1), BATON_NAT_RANDOM);
    const peer *first = host_of(all);
    crash_relay(all);
    run_for_ms(all, 300);
    start_relay(all);
    run_for_ms(all, 8000);
    assert_true(is_in_order(all));
    assert_string_equal(code_of(host_of(all)).is, code_of(first).is);
    for (size_t i = 0; i < 3; i++) assert_false(all->peers[i].over);
    assert_views_agree(all);
    party_destroy(all);
}

TEST(calls_that_make_no_sense_are_errors) {
    party *all = lobby_of(2, rough(1), BATON_NAT_NONE);
    const peer *first = host_of(all);
    assert_fails(baton_open_lobby(first->session, &first->lobby), BATON_ERROR_STATE, "already");
    assert_fails(baton_open_lobby(all->peers[1].session, &first->lobby), BATON_ERROR_DENIED,
                 "host");

    baton_session *session = NULL;
    baton_lobby_config lobby = {.size = sizeof lobby};
    baton_session_config config = first->config;
    config.lobby = &lobby;
    assert_fails(baton_host(&config, &session), BATON_ERROR_ARGUMENT, "needs a relay");
    assert_int_not_equal(baton_join(&config, "QK7RM", &session), BATON_OK);
    assert_contains(baton_error_text(), "relay");
    lobby = (baton_lobby_config){sizeof lobby, all->relay_address, .region = "EU", .relay_only = 1};
    assert_fails(baton_host(&config, &session), BATON_ERROR_ARGUMENT, "one letter");
    assert_fails(baton_join(&config, "10.0.0.2:7777", &session), BATON_ERROR_ARGUMENT, "a code");
    assert_ok(baton_play_offline(&config, &session));
    assert_fails(baton_open_lobby(session, &first->lobby), BATON_ERROR_STATE, "offline");
    assert_int_equal(baton_lobby_state_of(session, NULL), BATON_LOBBY_NONE);
    assert_null(baton_lobby_invite(session));
    baton_session_destroy(session);
    party_destroy(all);
}

TEST(a_joiner_with_the_hosts_own_key_is_refused_and_the_code_goes_on) {
    party *all = lobby_of(2, rough(1), BATON_NAT_RANDOM);
    const peer *first = host_of(all);
    text code = code_of(first);
    peer *twin = party_add(all);
    memcpy(twin->secret, first->secret, sizeof twin->secret);
    join_lobby(twin, code.is);
    assert_refused(twin, "is playing under the same key");
    admit(all, code.is, BATON_NAT_RANDOM);
    run_until(all, is_in_order(all), 15000);
    assert_string_equal(code_of(first).is, code.is);
    party_destroy(all);
}

TEST(a_member_keeps_its_place_in_a_full_lobby_under_any_host) {
    party *all = party_empty(rough(1));
    all->relay_config.max_members = 3;
    lobby_fill(all, 3, BATON_NAT_RANDOM);
    text code = code_of(host_of(all));
    peer *extra = party_add(all);
    run_for_ms(all, 30000);
    join_lobby(extra, code.is);
    assert_refused(extra, "this relay allows 3 members");

    /* The dead host's place is the first to go. */
    crash(host_of(all));
    run_until(all, is_in_order(all), 5000);
    run_for_ms(all, 1500);
    admit(all, code.is, BATON_NAT_RANDOM);
    run_until(all, is_in_order(all), 5000);
    assert_int_equal(baton_player_count(host_of(all)->session), 3);
    party_destroy(all);
}

TEST(a_joiner_that_is_refused_gives_up_its_place_though_it_sends_no_more) {
    party *all = party_empty((network){1, 50, 0});
    all->relay_config.max_members = 2;
    lobby_fill(all, 1, BATON_NAT_NONE);
    assert_ok(baton_set_password(host_of(all)->session, "sesame"));
    peer *guest = party_add(all);
    join_lobby(guest, code_of(host_of(all)).is);
    baton_session *session = guest->session;
    guest->session = NULL;
    for (baton_event event = {0}; event.kind != BATON_EVENT_REFUSED;) {
        assert_ok(baton_send(session));
        run_for_ms(all, 16);
        assert_ok(baton_receive(session));
        while (event.kind != BATON_EVENT_REFUSED && baton_poll(session, &event)) {
        }
    }
    baton_session_destroy(session);
    assert_ok(baton_set_password(host_of(all)->session, NULL));
    admit(all, code_of(host_of(all)).is, BATON_NAT_NONE);
    party_destroy(all);
}

static void start_relay_with_a_game_key(party *all) {
    start_relay(all);
    assert_ok(baton_relay_set_game_keys(all->relay, "dash k1", strlen("dash k1")));
}

TEST(a_successor_with_no_game_key_has_the_code_back_after_the_relay_restarts) {
    party *all = party_empty(rough(1));
    start_relay_with_a_game_key(all);
    peer *first = party_add(all);
    first->lobby.game_key = "k1";
    host_lobby(first);
    lobby_fill(all, 3, BATON_NAT_ORDINARY);
    text code = code_of(first);
    crash(first);
    run_until(all, is_in_order(all), 5000);
    crash_relay(all);
    start_relay_with_a_game_key(all);
    run_for_ms(all, 5000);
    admit(all, code.is, BATON_NAT_ORDINARY);
    party_destroy(all);
}

TEST(a_member_that_has_lost_its_host_keeps_asking_the_relay_without_slowing) {
    party *all = party_empty((network){31, 50, 0});
    all->rules.heirs = BATON_NO_HEIRS;
    start_relay(all);
    peer *leader = party_add(all);
    peer *member = party_add(all);
    host_lobby(leader);
    join(member, leader);
    run_until(all, is_playing(member) && baton_lobby_code(member->session), 3000);

    /* The member is refused twice before the host is back, at an address that it cannot know. */
    assert_ok(baton_sim_pause(all->sim, leader->machine));
    assert_ok(baton_sim_change_address(all->sim, leader->machine));
    assert_ok(baton_sim_cut(all->sim, leader->machine, member->machine));
    crash_relay(all);
    start_relay(all);
    run_for_ms(all, 6000);
    assert_ok(baton_sim_resume(all->sim, leader->machine));
    run_until(all, is_playing(member), 3900);
    party_destroy(all);
}

TEST(a_successor_that_had_backed_off_from_the_relay_claims_the_code_at_once) {
    for (int crashes = 0; crashes < 2; crashes++) {
        party *all = party_empty((network){32, 50, 0});
        start_relay(all);
        peer *leader = party_add(all);
        peer *heir = party_add(all);
        host_lobby(leader);
        run_until(all, state_of(leader) == BATON_LOBBY_OPEN, 3000);
        crash_relay(all);
        join(heir, leader);
        const baton_session *session = heir->session;
        run_until(all, session->venue.retry_us > session->now_us + 30000000, 200000);

        start_relay(all);
        if (crashes) {
            crash(leader);
        } else {
            assert_ok(baton_leave(leader->session));
        }
        run_until(all, baton_is_host(session) && state_of(heir) == BATON_LOBBY_OPEN, 9000);
        party_destroy(all);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_code_works_however_it_is_typed_and_every_member_knows_it),
        cmocka_unit_test(the_code_and_the_invite_outlive_two_hosts_behind_either_nat),
        cmocka_unit_test(a_host_that_leaves_passes_the_code_on_and_can_come_back_by_it),
        cmocka_unit_test(a_region_letter_finds_its_relay_in_a_list),
        cmocka_unit_test(a_join_that_fails_says_why),
        cmocka_unit_test(a_full_invite_tells_nothing_to_a_host_that_cannot_prove_itself),
        cmocka_unit_test(one_with_a_full_invite_follows_a_side_whose_host_it_has_never_heard_of),
        cmocka_unit_test(a_guest_that_came_by_address_enters_the_lobby_only_when_it_loses_the_host),
        cmocka_unit_test(a_burst_over_the_cap_arrives_without_anyone_being_expelled),
        cmocka_unit_test(a_joiner_waits_in_words_while_a_reserved_server_wakes),
        cmocka_unit_test(a_host_plays_on_without_a_lobby_and_can_ask_again),
        cmocka_unit_test(a_host_keeps_asking_for_a_lobby_and_says_so_once),
        cmocka_unit_test(when_the_relay_restarts_direct_links_play_on_and_the_code_comes_back),
        cmocka_unit_test(a_takeover_while_the_relay_is_down_keeps_the_code),
        cmocka_unit_test(a_relayed_session_survives_a_quick_restart_of_the_relay),
        cmocka_unit_test(calls_that_make_no_sense_are_errors),
        cmocka_unit_test(a_joiner_with_the_hosts_own_key_is_refused_and_the_code_goes_on),
        cmocka_unit_test(a_member_keeps_its_place_in_a_full_lobby_under_any_host),
        cmocka_unit_test(a_joiner_that_is_refused_gives_up_its_place_though_it_sends_no_more),
        cmocka_unit_test(a_successor_with_no_game_key_has_the_code_back_after_the_relay_restarts),
        cmocka_unit_test(a_member_that_has_lost_its_host_keeps_asking_the_relay_without_slowing),
        cmocka_unit_test(a_successor_that_had_backed_off_from_the_relay_claims_the_code_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
