/* Sessions over Steam, at 100 ms and 5% loss: lobbies, takeovers and identities. */
#include "steam/town.h"

#include <stdio.h>
#include <string.h>

static const char first_lobby[] = "steam:109775240917155841";

static baton_status status_of(const town_resident *resident) {
    baton_status status = {.size = sizeof status};
    assert_ok(baton_get_status(resident->session, &status));
    return status;
}

static int64_t score_of(const town_resident *resident) {
    int64_t score;
    assert_ok(baton_get_int(baton_session_world(resident->session), BATON_SHARED,
                            resident->town->score, &score));
    return score;
}

/* Ann hosts, and Bo and Cy are her heirs. Di comes last, and so is Steam's choice of next owner. */
static steam_town *gather(steam_town *town, baton_steam_visibility visibility) {
    town_resident *ann = sign_in(town, ANN);
    host(ann, visibility, 0);
    join(sign_in_with(town, BO, "older", BATON_STEAM_OWNER_BATON), info_of(ann).address);
    join(sign_in_with(town, CY, "current", BATON_STEAM_OWNER_RUN_CALLBACKS), info_of(ann).address);
    run_until(town, status_of(ann).heir_count == 2);
    join(sign_in_with(town, DI, "current", BATON_STEAM_OWNER_MANUAL_DISPATCH),
         info_of(ann).address);
    run_for_ms(town, 2000);
    return town;
}

static town_resident *kill_host(steam_town *town) {
    town_resident *di = &town->residents[DI];
    int changes = di->events[BATON_EVENT_HOST_CHANGED];
    crash(host_of(town));
    run_until(town, di->events[BATON_EVENT_HOST_CHANGED] > changes && host_of(town));
    assert_false(status_of(di).adrift);
    return host_of(town);
}

static bool names_as_host(const valve_lobby *lobby, const town_resident *resident) {
    char id[32];
    snprintf(id, sizeof id, " %llu ", (unsigned long long)id_of(resident));
    return lobby->owner == resident->index && strstr(lobby->data.value, id);
}

TEST(the_lobby_follows_a_takeover_and_a_late_joiner_finds_the_new_host) {
    steam_town *town = gather(town_create(), BATON_STEAM_FRIENDS);
    valve_lobby *lobby = &town->valve->lobbies[0];
    town_resident *di = &town->residents[DI];
    assert_string_equal(presence_of(di, "connect"), "+connect_lobby 109775240917155841");
    int64_t before = score_of(di);
    town_resident *heir = kill_host(town);
    valve_drop(lobby, ANN);
    assert_int_equal(lobby->owner, DI);
    run_until(town, names_as_host(lobby, heir));

    town_resident *zoe = sign_in(town, ZOE);
    join(zoe, "steam://joinlobby/480/109775240917155841/76561197960265729");
    assert_true(score_of(zoe) > before);
    assert_int_equal(info_of(zoe).lobby_owner, id_of(heir));
    assert_int_equal(town->valve->lobby_count, 1);
    town_destroy(town);
}

TEST(a_joiner_gets_in_while_a_dead_host_still_owns_the_lobby) {
    steam_town *town = gather(town_create(), BATON_STEAM_PUBLIC);
    crash(&town->residents[ANN]);
    town_resident *zoe = sign_in(town, ZOE);
    join(zoe, first_lobby);
    assert_true(names_as_host(&town->valve->lobbies[0], &town->residents[ANN]));
    assert_int_equal(status_of(zoe).host, baton_me(host_of(town)->session));
    town_destroy(town);
}

TEST(the_lobby_goes_with_a_hand_over_and_with_a_host_who_leaves) {
    steam_town *town = gather(town_create(), BATON_STEAM_FRIENDS);
    const valve_lobby *lobby = &town->valve->lobbies[0];
    town_resident *cy = &town->residents[CY];
    assert_ok(baton_hand_over(town->residents[ANN].session, baton_me(cy->session), NULL));
    run_until(town, names_as_host(lobby, cy));
    run_for_ms(town, 2000);
    assert_ok(baton_leave(cy->session));
    run_until(town, cy->events[BATON_EVENT_LEFT]);
    run_for_ms(town, 200);
    assert_int_equal(valve_place_in(lobby, CY), -1);
    assert_string_equal(presence_of(cy, "connect"), "");
    run_until(town, host_of(town) && host_of(town) != cy && names_as_host(lobby, host_of(town)));
    town_destroy(town);
}

TEST(with_no_lobby_members_are_dialled_by_id_through_a_takeover) {
    steam_town *town = gather(town_create(), BATON_STEAM_NO_LOBBY);
    town_resident *heir = kill_host(town);
    town_resident *di = &town->residents[DI];
    join(sign_in(town, ZOE), info_of(di).address);
    run_until(town, heir->news[BATON_STEAM_PEER_FAILED]);
    assert_string_equal(heir->news_text[BATON_STEAM_PEER_FAILED],
                        "Steam cannot reach steam:76561197960265729: Timed out (5003).");
    assert_int_equal(town->valve->lobby_count, 0);
    town_destroy(town);
}

TEST(a_lobby_that_cannot_be_entered_refuses_the_join_in_words) {
    steam_town *town = town_create();
    town_resident *ann = sign_in(town, ANN);
    town_resident *cy = sign_in(town, CY);
    assert_contains(be_refused(cy, first_lobby), "lobby steam:109775240917155841: it has closed.");
    host(ann, BATON_STEAM_FRIENDS, 2);
    client_of(cy)->stranger = true;
    assert_contains(be_refused(cy, first_lobby), "is not allowed in");
    client_of(cy)->stranger = false;
    client_of(cy)->calls_fail = true;
    assert_contains(be_refused(cy, first_lobby), "the request failed");
    client_of(cy)->calls_fail = false;
    join(sign_in(town, BO), first_lobby);
    assert_contains(be_refused(cy, first_lobby), "it is full");

    town->valve->lobbies[town->valve->lobby_count++] =
        (valve_lobby){2, 4, {FLO}, 1, FLO, .data = {"baton", "2 a later notice"}};
    assert_contains(be_refused(cy, "steam:109775240917155842"), "has no session");
    assert_int_equal(town->valve->lobbies[1].member_count, 1);
    town_destroy(town);
}

TEST(a_stranger_who_knows_the_hosts_id_cannot_go_round_the_lobby) {
    steam_town *town = town_create();
    town_resident *ann = sign_in(town, ANN);
    town_resident *bo = sign_in(town, BO);
    host(ann, BATON_STEAM_PRIVATE, 0);
    assert_string_equal(presence_of(ann, "connect"), "");
    assert_contains(be_refused(bo, info_of(ann).identity), "no host answered");
    assert_int_equal(client_of(ann)->sessions[BO].state, ASKED_OF_US);
    assert_int_equal(bo->news[BATON_STEAM_PEER_FAILED], 1);
    client_of(ann)->sessions[BO].state = ACCEPTED; /* As the game may, for its own channels. */
    assert_contains(be_refused(bo, info_of(ann).identity), "no host answered");
    assert_ok(baton_steam_invite(ann->steam, id_of(bo)));
    join(bo, first_lobby);
    town_destroy(town);
}

TEST(a_player_from_an_earlier_session_is_a_stranger_to_a_members_next_one) {
    steam_town *town = town_create();
    town_resident *bo = sign_in(town, BO);
    town_resident *flo = sign_in(town, FLO);
    host(flo, BATON_STEAM_NO_LOBBY, 0);
    join(bo, info_of(flo).address);
    town_resident *ann = sign_in(town, ANN);
    host(ann, BATON_STEAM_PRIVATE, 0);
    assert_ok(baton_steam_invite(ann->steam, id_of(bo)));
    join(bo, first_lobby);
    run_for_ms(town, 2000);
    assert_ok(baton_leave(ann->session));
    run_until(town, baton_is_host(bo->session));
    assert_contains(be_refused(flo, info_of(bo).identity), "no host answered");
    town_destroy(town);
}

TEST(a_member_who_came_by_the_hosts_id_keeps_the_lobby_as_its_successor) {
    steam_town *town = town_create();
    town_resident *ann = sign_in(town, ANN);
    town_resident *bo = sign_in(town, BO);
    host(ann, BATON_STEAM_FRIENDS, 0);
    join(bo, first_lobby);
    assert_ok(baton_leave(bo->session));
    run_until(town, bo->events[BATON_EVENT_LEFT]);
    join(bo, info_of(ann).identity);
    run_for_ms(town, 2000);
    assert_ok(baton_leave(ann->session));
    run_until(town, baton_is_host(bo->session));
    town_resident *cy = sign_in(town, CY);
    assert_contains(be_refused(cy, info_of(bo).identity), "no host answered");
    join(cy, first_lobby);
    town_destroy(town);
}

TEST(invitations_say_what_is_missing) {
    steam_town *town = town_create();
    town_resident *ann = sign_in(town, ANN);
    assert_fails(baton_steam_invite(ann->steam, 0), BATON_ERROR_STATE, "no Steam lobby");
    host(ann, BATON_STEAM_FRIENDS, 250);
    assert_fails(baton_steam_attach(ann->steam, ann->session, NULL), BATON_ERROR_STATE, "already");
    baton_steam_lobby_config lobby = {.size = sizeof lobby, .max_members = 251};
    assert_fails(baton_steam_attach(ann->steam, ann->session, &lobby), BATON_ERROR_LIMIT, "250");
    assert_fails(baton_steam_invite(ann->steam, 7), BATON_ERROR_ARGUMENT, "7 is not");
    assert_ok(baton_steam_invite(ann->steam, 0));
    assert_int_equal(client_of(ann)->dialogs, 1);
    client_of(ann)->no_overlay = client_of(ann)->offline = true;
    assert_fails(baton_steam_invite(ann->steam, 0), BATON_ERROR_UNAVAILABLE, "overlay");
    assert_fails(baton_steam_invite(ann->steam, VALVE_FIRST_USER + BO), BATON_ERROR_UNAVAILABLE,
                 "offline");
    town_destroy(town);
}

TEST(a_lobby_that_was_refused_is_asked_for_again_and_one_that_comes_late_is_left) {
    steam_town *town = town_create();
    town_resident *ann = sign_in(town, ANN);
    client_of(ann)->create_result = 15;
    begin_hosting(ann, BATON_STEAM_FRIENDS, 0);
    run_for_ms(town, 5000);
    assert_int_equal(ann->news[BATON_STEAM_LOBBY_LOST], 1);
    assert_contains(ann->news_text[BATON_STEAM_LOBBY_LOST], "may not have one");
    client_of(ann)->create_result = 0;
    run_until(town, info_of(ann).lobby);
    end_session(ann);
    assert_int_equal(town->valve->lobbies[0].member_count, 0);

    client_of(ann)->answer_delay_us = 3000000;
    begin_hosting(ann, BATON_STEAM_FRIENDS, 0);
    end_session(ann);
    assert_int_equal(town->valve->lobbies[1].member_count, 1);
    run_for_ms(town, 3100);
    assert_int_equal(town->valve->lobbies[1].member_count, 0);
    assert_int_equal(info_of(ann).lobby, 0);
    town_destroy(town);
}

TEST(a_host_whom_steam_logs_off_plays_on_and_gets_its_lobby_back) {
    steam_town *town = gather(town_create(), BATON_STEAM_FRIENDS);
    valve_lobby *lobby = &town->valve->lobbies[0];
    town_resident *ann = &town->residents[ANN];
    client_of(ann)->offline = true;
    valve_drop(lobby, ANN);
    run_for_ms(town, 3000);
    assert_int_equal(ann->news[BATON_STEAM_LOGGED_OFF], 1);
    assert_int_equal(ann->news[BATON_STEAM_LOBBY_LOST], 1);
    client_of(ann)->offline = false;
    run_until(town, names_as_host(lobby, ann));
    assert_int_equal(town->residents[DI].events[BATON_EVENT_HOST_CHANGED], 0);
    town_destroy(town);
}

TEST(a_successor_makes_a_lobby_that_vanished_again_and_members_move_to_it) {
    steam_town *town = gather(town_create(), BATON_STEAM_PUBLIC);
    town_resident *heir = kill_host(town);
    town->valve->lobbies[0].member_count = 0;
    const valve_lobby *second = &town->valve->lobbies[1];
    run_until(town, second->member_count == 3 && names_as_host(second, heir));
    assert_int_equal(second->type, town->valve->lobbies[0].type);
    run_for_ms(town, 500);
    town_resident *di = &town->residents[DI];
    assert_string_equal(presence_of(di, "connect"), "+connect_lobby 109775240917155842");
    join(sign_in(town, ZOE), di->news_text[BATON_STEAM_LOBBY_OPEN]);
    town_destroy(town);
}

static void assert_known_by_steam_id(const town_resident *viewer, const town_resident *resident) {
    baton_player_info info = view_of(viewer, resident);
    assert_true(info.verified);
    assert_string_equal(info.identity, info_of(resident).identity);
}

TEST(a_steam_id_keeps_its_seat_and_its_ban_across_a_takeover_whatever_the_key) {
    steam_town *town = town_create();
    baton_door_config door = {.size = sizeof door, .require_identity = 1};
    town->residents[ANN].config.door = &door;
    gather(town, BATON_STEAM_FRIENDS);
    town_resident *ann = &town->residents[ANN];
    town_resident *di = &town->residents[DI];
    town_resident *zoe = sign_in(town, ZOE);
    assert_known_by_steam_id(di, ann);
    assert_known_by_steam_id(ann, di);
    assert_ok(baton_ban(ann->session, info_of(zoe).identity, "no thanks"));
    baton_player anns = baton_me(ann->session);
    run_for_ms(town, 1000);

    town_resident *heir = kill_host(town);
    assert_known_by_steam_id(heir, di);
    sign_out(ann);
    assert_contains(be_refused(zoe, first_lobby), "no thanks");
    assert_int_equal(valve_place_in(&town->valve->lobbies[0], ZOE), -1);

    town_resident *flo = sign_in(town, FLO); /* She has Ann's key, and Ann has a new one. */
    memcpy(flo->secret, ann->secret, sizeof flo->secret);
    ann->secret[1] = 1;
    join(flo, first_lobby);
    assert_int_not_equal(baton_me(flo->session), anns);
    assert_known_by_steam_id(heir, flo);
    join(sign_in(town, ANN), first_lobby);
    assert_int_equal(baton_me(ann->session), anns);
    town_destroy(town);
}

static void sign_claim(const town_resident *resident, const char *id, uint8_t issuer, char *text) {
    char key[BATON_KEY_TEXT_BYTES];
    assert_ok(baton_public_key(resident->secret, key));
    baton_claim claim = {sizeof claim, key, "game", id, .expires_unix_s = 2000};
    assert_ok(baton_sign_claim(&claim, (uint8_t[BATON_KEY_BYTES]){issuer}, text));
}

TEST(only_a_trusted_issuer_can_give_a_player_another_account) {
    steam_town *town = town_create();
    town_resident *ann = sign_in(town, ANN);
    town_resident *bo = sign_in(town, BO);
    char claim[BATON_MAX_CLAIM_BYTES + 1];
    bo->config.claim = claim;
    sign_claim(bo, "steam:76561197960265731", 9, claim);
    host(ann, BATON_STEAM_NO_LOBBY, 0);
    join(bo, info_of(ann).address);
    assert_known_by_steam_id(ann, bo);

    char issuer[BATON_KEY_TEXT_BYTES];
    assert_ok(baton_public_key((uint8_t[BATON_KEY_BYTES]){7}, issuer));
    baton_door_config door = {sizeof door, (const char *[]){issuer}, 1, (const char *[]){"game"},
                              1,           .unix_time_s = 1000};
    ann->config.door = &door;
    end_session(ann);
    host(ann, BATON_STEAM_NO_LOBBY, 0);
    assert_contains(be_refused(bo, info_of(ann).address), "claim");
    sign_claim(bo, "user:2", 7, claim);
    join(bo, info_of(ann).address);
    assert_string_equal(view_of(ann, bo).identity, "user:2");
    assert_ok(baton_ban(ann->session, info_of(bo).identity, "no thanks"));
    assert_contains(be_refused(bo, info_of(ann).address), "no thanks");
    town_destroy(town);
}

/* Ann's seat is hers again when she comes back from a takeover. */
static void assert_seat_is_kept(steam_town *town) {
    town_resident *ann = &town->residents[ANN];
    run_for_ms(town, 3000);
    baton_player anns = baton_me(ann->session);
    town_resident *heir = kill_host(town);
    run_for_ms(town, 2000);
    ann->crashed = client_of(ann)->unreachable = false;
    run_until(town, !baton_is_host(ann->session) && baton_player_count(heir->session) == 4);
    assert_int_equal(baton_me(ann->session), anns);
    assert_true(view_of(heir, ann).present);
}

TEST(a_host_that_began_offline_comes_back_to_its_own_seat) {
    steam_town *town = town_create();
    town_resident *ann = sign_in(town, ANN);
    baton_session_config offline = ann->config;
    offline.transport = town->clock;
    assert_ok(baton_play_offline(&offline, &ann->session));
    open_transport(ann);
    assert_ok(baton_go_online(ann->session, ann->config.transport));
    assert_ok(baton_steam_attach(ann->steam, ann->session, NULL));
    run_until(town, info_of(ann).lobby);
    for (int i = BO; i <= DI; i++) join(sign_in(town, i), first_lobby);
    assert_seat_is_kept(town);
    town_destroy(town);
}

/* A transport that is not Steam's, as a session sees it: Steam's, with addresses of IPv6. */

static uint64_t plain_now_us(void *steams) {
    return baton_transport_now_us(steams);
}

static void plain_random(void *steams, void *bytes, size_t length) {
    baton_transport_random(steams, bytes, length);
}

static size_t plain_receive(void *steams, baton_datagram *datagrams, size_t capacity) {
    size_t count = baton_transport_receive(steams, datagrams, capacity);
    for (size_t i = 0; i < count; i++) datagrams[i].peer.family = BATON_FAMILY_IPV6;
    return count;
}

static void plain_send(void *steams, const baton_datagram *datagrams, size_t count) {
    for (size_t i = 0; i < count; i++) {
        baton_datagram datagram = datagrams[i];
        datagram.peer.family = BATON_FAMILY_STEAM;
        baton_transport_send(steams, &datagram, 1);
    }
}

static baton_result plain_resolve(void *steams, const char *text, baton_address *addresses,
                                  size_t capacity, size_t *count) {
    baton_result result = baton_transport_resolve(steams, text, addresses, capacity, count);
    addresses->family = BATON_FAMILY_IPV6;
    return result;
}

static void plain_close(void *steams) {
    baton_transport_close(steams);
}

static town_resident *sign_in_plainly(steam_town *town, int index) {
    town_resident *resident = sign_in(town, index);
    open_transport(resident);
    baton_driver driver = {.size = sizeof driver,
                           .context = resident->config.transport,
                           .now_us = plain_now_us,
                           .random = plain_random,
                           .receive = plain_receive,
                           .send = plain_send,
                           .resolve = plain_resolve,
                           .close = plain_close};
    assert_ok(baton_transport_open(&driver, NULL, &resident->config.transport));
    return resident;
}

TEST(on_another_transport_only_a_host_that_began_as_a_steam_id_has_one) {
    steam_town *town = town_create();
    town_resident *ann = sign_in_plainly(town, ANN);
    baton_session_config offline = ann->config;
    assert_ok(baton_steam_open_clock(ann->steam, &offline.transport));
    assert_ok(baton_play_offline(&offline, &ann->session));
    assert_ok(baton_go_online(ann->session, ann->config.transport));
    baton_transport_close(offline.transport);
    for (int i = BO; i <= DI; i++) join(sign_in_plainly(town, i), info_of(ann).identity);
    assert_seat_is_kept(town);
    town_resident *heir = host_of(town);
    assert_known_by_steam_id(heir, ann);
    assert_false(view_of(heir, &town->residents[DI]).verified);
    join(ann, info_of(heir).identity);
    assert_false(view_of(heir, ann).verified);
    town_destroy(town);
}

typedef struct refusal {
    int code;
    const char *words;
} refusal;

TEST(each_of_steams_reasons_to_keep_a_player_out_is_put_into_words) {
    static const refusal refusals[] = {{6, "this player is banned from it"},
                                       {7, "this player's account is limited"},
                                       {9, "this player's account is locked"},
                                       {10, "one of its members has blocked this player"},
                                       {11, "this player has blocked one of its members"},
                                       {15, "this player has tried too often"}};
    steam_town *town = town_create();
    host(sign_in(town, ANN), BATON_STEAM_PUBLIC, 0);
    town_resident *bo = sign_in(town, BO);
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        client_of(bo)->enter_response = (uint32_t)refusals[i].code;
        assert_contains(be_refused(bo, first_lobby), refusals[i].words);
    }
    client_of(bo)->enter_response = 0;
    join(bo, first_lobby);
    assert_int_equal(town->valve->lobbies[0].member_count, 2);
    town_destroy(town);
}

TEST(each_of_steams_reasons_to_make_no_lobby_is_put_into_words_and_the_host_plays_on) {
    static const refusal refusals[] = {{2, "the request failed"},
                                       {3, "it has no connection to its servers"},
                                       {16, "its servers did not answer"},
                                       {25, "this player has made too many"}};
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        steam_town *town = town_create();
        town_resident *ann = sign_in(town, ANN);
        client_of(ann)->create_result = refusals[i].code;
        begin_hosting(ann, BATON_STEAM_FRIENDS, 0);
        run_until(town, ann->news[BATON_STEAM_LOBBY_LOST]);
        assert_contains(ann->news_text[BATON_STEAM_LOBBY_LOST], refusals[i].words);
        assert_int_equal(info_of(ann).lobby, 0);
        assert_ptr_equal(host_of(town), ann);
        town_destroy(town);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lobby_follows_a_takeover_and_a_late_joiner_finds_the_new_host),
        cmocka_unit_test(a_joiner_gets_in_while_a_dead_host_still_owns_the_lobby),
        cmocka_unit_test(the_lobby_goes_with_a_hand_over_and_with_a_host_who_leaves),
        cmocka_unit_test(with_no_lobby_members_are_dialled_by_id_through_a_takeover),
        cmocka_unit_test(a_lobby_that_cannot_be_entered_refuses_the_join_in_words),
        cmocka_unit_test(a_stranger_who_knows_the_hosts_id_cannot_go_round_the_lobby),
        cmocka_unit_test(a_player_from_an_earlier_session_is_a_stranger_to_a_members_next_one),
        cmocka_unit_test(a_member_who_came_by_the_hosts_id_keeps_the_lobby_as_its_successor),
        cmocka_unit_test(invitations_say_what_is_missing),
        cmocka_unit_test(
            a_lobby_that_was_refused_is_asked_for_again_and_one_that_comes_late_is_left),
        cmocka_unit_test(a_host_whom_steam_logs_off_plays_on_and_gets_its_lobby_back),
        cmocka_unit_test(a_successor_makes_a_lobby_that_vanished_again_and_members_move_to_it),
        cmocka_unit_test(a_steam_id_keeps_its_seat_and_its_ban_across_a_takeover_whatever_the_key),
        cmocka_unit_test(only_a_trusted_issuer_can_give_a_player_another_account),
        cmocka_unit_test(a_host_that_began_offline_comes_back_to_its_own_seat),
        cmocka_unit_test(on_another_transport_only_a_host_that_began_as_a_steam_id_has_one),
        cmocka_unit_test(each_of_steams_reasons_to_keep_a_player_out_is_put_into_words),
        cmocka_unit_test(
            each_of_steams_reasons_to_make_no_lobby_is_put_into_words_and_the_host_plays_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
