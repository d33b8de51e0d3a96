/* Who gets in: claims, lists, the password, the game's word, bans, and seats that run out. */
#include "lobbies.h"
#include "puppet.h"

#include "session/claim.h"
#include "support/counting_allocator.h"
#include "world/hosting.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

enum {
    DATE_S = 1800000000
};

static const uint8_t issuer[BATON_KEY_BYTES] = {1};
static const uint8_t impostor[BATON_KEY_BYTES] = {2};

/* What the first host is given. No other machine has it, so a successor must have inherited it. */
static party *open_behind(party *all, baton_door_config door, const char *password) {
    char key[BATON_KEY_TEXT_BYTES];
    assert_ok(baton_public_key(issuer, key));
    door.size = sizeof door;
    door.issuers = (const char *const[]){key};
    door.audiences = (const char *const[]){"fair"};
    door.issuer_count = door.audience_count = 1;
    door.unix_time_s = DATE_S;
    peer *first = fair_add(all, BATON_MEMBER_PLAYER);
    first->config.door = &door;
    first->config.password = password;
    (all->relay ? host_lobby : host)(first);
    first->config.door = NULL;
    return all;
}

static party *fair_behind(baton_door_config door, const char *password, uint64_t seed) {
    return open_behind(fair_empty(rough(seed)), door, password);
}

static const char *key_of(const uint8_t *secret) {
    static char key[BATON_KEY_TEXT_BYTES];
    assert_ok(baton_public_key(secret, key));
    return key;
}

static const char *claim_for(const uint8_t *secret, const char *id, const char *audience,
                             uint64_t seconds, const uint8_t *signer) {
    static char text[BATON_MAX_CLAIM_BYTES + 1];
    baton_claim claim = {sizeof claim, key_of(secret), audience,        id,
                         "Zoë",        "gold",         DATE_S + seconds};
    assert_ok(baton_sign_claim(&claim, signer, text));
    return text;
}

/* Returns once it is in or out. */
static peer *try_again(peer *self) {
    party *all = self->party;
    if (all->relay) {
        run_until(all, baton_lobby_code(host_of(all)->session), 5000);
        join_lobby(self, baton_lobby_invite(host_of(all)->session));
    } else {
        join(self, host_of(all));
    }
    run_until(self->party, self->over || is_playing(self), 20000);
    if (!self->over) await_order(self->party);
    return self;
}

static peer *try_as(party *all, const char *id, uint64_t seconds, const char *password) {
    peer *self = fair_add(all, BATON_MEMBER_PLAYER);
    if (id) self->config.claim = claim_for(self->secret, id, "fair", seconds, issuer);
    self->config.password = password;
    return try_again(self);
}

#define assert_in(peer) assert_true(is_playing(peer))

static void assert_out(const peer *self, const char *words) {
    assert_story(self, "refused");
    assert_contains(self->last_reason, words);
}

static baton_player_info info_of(const peer *at, const peer *of) {
    baton_player_info info = {.size = sizeof info};
    assert_ok(baton_describe_player(at->session, player_of(of), &info));
    return info;
}

TEST(only_a_claim_that_was_checked_makes_a_player_verified) {
    party *all = fair_behind((baton_door_config){0}, NULL, 1);
    peer *known = try_as(all, "user:1", 600, NULL);
    peer *nobody = try_as(all, NULL, 0, NULL);
    baton_player_info info = info_of(nobody, known);
    assert_true(info.verified);
    assert_string_equal(info.identity, "user:1");
    assert_string_equal(info.identity_name, "Zoë");
    assert_string_equal(info.name, "B");
    assert_string_equal(info.tier, "gold");
    info = info_of(known, nobody);
    assert_false(info.verified);
    assert_string_equal(info.identity, key_of(nobody->secret));
    assert_string_equal(info.tier, "unknown");

    peer *other = fair_add(all, BATON_MEMBER_PLAYER);
    other->config.claim = claim_for(known->secret, "user:1", "fair", 600, issuer);
    assert_out(try_again(other), "another player's key");
    other->config.claim = claim_for(other->secret, "user:1", "circus", 600, issuer);
    assert_out(try_again(other), "made for \"circus\"");
    other->config.claim = claim_for(other->secret, "user:1", "fair", 600, impostor);
    assert_out(try_again(other), "not signed by an issuer");
    other->config.claim = "rubbish";
    assert_out(try_again(other), "damaged");
    fair_close(all);

    all = fair_of(1, rough(1));
    assert_false(info_of(host_of(all), try_as(all, "user:1", 600, NULL)).verified);
    fair_close(all);
}

TEST(an_account_has_one_seat_on_any_machine_and_under_any_host) {
    party *all = fair_behind((baton_door_config){0}, NULL, 2);
    try_as(all, NULL, 0, NULL);
    try_as(all, NULL, 0, NULL);
    peer *desktop = try_as(all, "user:1", 600, NULL);
    baton_player player = player_of(desktop);
    lose_host(all);
    peer *laptop = try_as(all, "user:1", 600, NULL);
    assert_int_equal(player_of(laptop), player);
    assert_contains(desktop->last_reason, "joined from elsewhere");

    laptop->config.claim = claim_for(laptop->secret, "user:2", "fair", 600, issuer);
    assert_int_not_equal(player_of(try_again(laptop)), player);
    laptop->config.claim = NULL;
    assert_false(info_of(host_of(all), try_again(laptop)).verified);
    assert_int_equal(baton_player_count(host_of(all)->session), 3);
    fair_close(all);
}

TEST(a_claim_that_runs_out_locks_out_no_one_who_is_playing) {
    party *all = fair_behind((baton_door_config){.require_identity = 1}, "old", 3);
    peer *first = host_of(all);
    try_as(all, "user:1", 12, "old");
    try_as(all, "user:2", 12, "old");
    peer *last = try_as(all, "user:3", 12, "old");
    assert_ok(baton_set_password(first->session, "new"));
    run_for_ms(all, 12000);

    /* The first host, which never had a claim, is deposed and comes back. */
    cut_off(first);
    run_for_ms(all, 2500);
    baton_sim_heal(all->sim);
    run_until(all, is_in_order(all) && host_of(all) != first, 15000);
    assert_in(first);
    cut_off(last);
    run_for_ms(all, 11000);
    baton_sim_heal(all->sim);
    run_until(all, is_in_order(all), 15000);
    assert_in(last);
    assert_true(info_of(host_of(all), last).verified);

    assert_out(try_as(all, "user:4", 12, "new"), "the claim expired");
    assert_out(try_as(all, "user:4", 600, "old"), "the password is wrong");
    assert_in(try_as(all, "user:4", 600, "new"));
    fair_close(all);
}

static bool screen(peer *self, const baton_event *event) {
    if (event->kind != BATON_EVENT_KNOCK) return false;
    baton_player_info who = {.size = sizeof who};
    assert_ok(baton_describe_knock(self->session, event->request, &who));
    if (strcmp(who.identity, "rude") == 0) {
        assert_ok(baton_turn_away(self->session, event->request, "not you"));
    } else if (strcmp(who.identity, "ignored") != 0) {
        assert_ok(baton_admit(self->session, event->request, NULL));
        assert_int_equal(baton_admit(self->session, event->request, NULL), BATON_ERROR_STALE);
    }
    return true;
}

static party *make_strict(party *all) {
    static const char *const allow[] = {"a", "b", "c", "rude", "ignored", "denied", "banned"};
    static const char *const deny[] = {"denied"};
    open_behind(all,
                (baton_door_config){.allow = allow,
                                    .allow_count = sizeof allow / sizeof *allow,
                                    .deny = deny,
                                    .deny_count = 1,
                                    .require_identity = 1,
                                    .ask_game = 1},
                "sesame");
    fair_play(all, screen);
    assert_ok(baton_ban(host_of(all)->session, "banned", "for ever"));
    return all;
}

static void try_every_check_after_a_takeover(party *all) {
    try_as(all, "a", 600, "sesame");
    try_as(all, "b", 600, "sesame");
    lose_host(all);
    assert_out(try_as(all, NULL, 0, "sesame"), "requires a verified identity");
    assert_out(try_as(all, "stranger", 600, "sesame"), "@\"stranger\" is not on the session");
    assert_out(try_as(all, "denied", 600, "sesame"), "deny list");
    assert_out(try_as(all, "banned", 600, "sesame"), "banned: for ever");
    assert_out(try_as(all, "c", 600, NULL), "needs a password");
    assert_out(try_as(all, "c", 600, "Sesame"), "the password is wrong");
    assert_out(try_as(all, "rude", 600, "sesame"), "not you");
    assert_out(try_as(all, "ignored", 600, "sesame"), "within 15 s");
    assert_in(try_as(all, "c", 600, "sesame"));
    assert_ok(baton_set_allowed(host_of(all)->session, "stranger", true));
    assert_in(try_as(all, "stranger", 600, "sesame"));
    fair_close(all);
}

TEST(a_successor_applies_every_check) {
    try_every_check_after_a_takeover(make_strict(fair_empty(rough(4))));
}

TEST(so_it_does_through_a_relay) {
    party *all = fair_empty(rough(4));
    all->relay_config.relay_only = 1;
    start_relay(all);
    try_every_check_after_a_takeover(make_strict(all));
}

/* Joins three times, and fails unless all that it is sent is a challenge or word to wait. Returns
 * how many bytes that was. */
static size_t overhear(party *all, const char *id, const char *password) {
    puppet *self = puppet_approach(all);
    const char *claim = id ? claim_for((uint8_t[BATON_KEY_BYTES]){9}, id, "fair", 600, issuer) : "";
    bt_join join = {.name = "Puppet",
                    .claim = {(const uint8_t *)claim, strlen(claim)},
                    .password = BT_PASSWORD_OFFERED};
    bt_password digest;
    bt_key host_key;
    assert_ok(bt_password_from_text(&digest, password));
    assert_true(bt_key_from_text(key_of(self->host->secret), &host_key));
    for (int tries = 0; tries < 3; tries++) {
        bt_write_join(puppet_compose(self, BT_MESSAGE_JOIN), &join);
        bt_world_write_schema(world_of(self->host), &self->message);
        puppet_send(self, self->host);
        puppet_run(self, 600);
        for (bt_reader heard = bt_reader_over(self->heard.data, self->heard.length); heard.left;) {
            bt_span message = bt_read_blob(&heard, SIZE_MAX);
            bt_challenge challenge;
            if (message.data[0] == BT_MESSAGE_PENDING && message.length == 2) continue;
            assert_int_equal(message.data[0], BT_MESSAGE_CHALLENGE);
            assert_int_equal(message.length, 1 + sizeof challenge);
            memcpy(&challenge, message.data + 1, sizeof challenge);
            assert_true(
                bt_password_answer(&digest, &self->identity, &host_key, &challenge, &join.answer));
            join.password = BT_PASSWORD_ANSWERED;
        }
    }
    size_t bytes = self->heard.length;
    puppet_destroy(self);
    return bytes;
}

TEST(a_joiner_who_has_not_passed_is_sent_nothing_of_the_session) {
    party *all = make_strict(fair_empty(rough(5)));
    set_network(all, 50, 0);
    assert_int_equal(overhear(all, NULL, "sesame"), 0);
    assert_int_equal(overhear(all, "stranger", "sesame"), 0);
    assert_int_equal(overhear(all, "denied", "sesame"), 0);
    assert_int_equal(overhear(all, "banned", "sesame"), 0);
    assert_int_equal(overhear(all, "a", "guess"), 34);
    assert_int_equal(count_notes(host_of(all), BATON_EVENT_KNOCK), 0);
    assert_int_equal(overhear(all, "rude", "sesame"), 34 + 3);
    assert_int_equal(overhear(all, "ignored", "sesame"), 34 + 3);
    assert_int_equal(count_notes(host_of(all), BATON_EVENT_KNOCK), 2);
    fair_close(all);
}

TEST(an_answer_is_good_for_one_password_one_joiner_and_one_host) {
    bt_identity people[3];
    bt_password right;
    bt_password wrong;
    for (uint8_t i = 0; i < 3; i++) {
        assert_ok(bt_identity_from_seed(&people[i], (uint8_t[BT_KEY_BYTES]){i}));
    }
    assert_ok(bt_password_from_text(&right, "sesame"));
    assert_ok(bt_password_from_text(&wrong, "barley"));
    const bt_identity *host = &people[0];
    const bt_identity *joiner = &people[1];
    const bt_identity *other = &people[2];
    bt_challenge challenge = bt_password_challenge(&right, host, &joiner->key);
    bt_answer answer;
    assert_true(bt_password_answer(&right, joiner, &host->key, &challenge, &answer));
    assert_true(bt_password_check(&right, host, &joiner->key, &answer));
    assert_false(bt_password_check(&right, host, &other->key, &answer));

    /* A false host cannot pass the challenge on, nor test a second guess against its answer. */
    assert_true(bt_password_answer(&right, joiner, &other->key, &challenge, &answer));
    assert_false(bt_password_check(&right, host, &joiner->key, &answer));
    challenge = bt_password_challenge(&wrong, other, &joiner->key);
    assert_true(bt_password_answer(&right, joiner, &other->key, &challenge, &answer));
    assert_false(bt_password_check(&right, other, &joiner->key, &answer));
    assert_false(bt_password_answer(&right, joiner, &other->key, &(bt_challenge){0}, &answer));
    assert_false(bt_password_check(&right, host, &joiner->key, &(bt_answer){0}));
}

TEST(a_ban_outlives_a_reconnect_and_a_takeover_until_it_is_lifted) {
    party *all = fair_behind((baton_door_config){0}, NULL, 6);
    peer *heir = try_as(all, "user:1", 600, NULL);
    try_as(all, NULL, 0, NULL);
    try_as(all, NULL, 0, NULL);
    baton_session *first = host_of(all)->session;
    assert_int_equal(baton_ban(first, key_of(host_of(all)->secret), NULL), BATON_ERROR_ARGUMENT);
    assert_int_equal(baton_ban(heir->session, "x", NULL), BATON_ERROR_DENIED);
    assert_ok(baton_ban(first, "user:1", "rude\nindeed"));
    run_until(all, heir->over, 1000);
    assert_int_equal(heir->events[BATON_EVENT_KICKED], 1);
    assert_string_equal(heir->last_reason, "rude?indeed");
    await_order(all);

    baton_session *second = lose_host(all)->session;
    assert_out(try_again(heir), "banned: rude?indeed");
    heir->config.claim = NULL;
    assert_out(try_again(heir), "banned");
    assert_out(try_as(all, "user:1", 600, NULL), "banned");
    baton_ban_info ban = {.size = sizeof ban};
    assert_int_equal(baton_ban_count(second), 1);
    assert_ok(baton_describe_ban(second, 0, &ban));
    assert_string_equal(ban.name, "B");
    assert_ok(baton_unban(second, ban.id));
    assert_int_equal(baton_unban(second, ban.id), BATON_ERROR_NOT_FOUND);
    assert_in(try_as(all, "user:1", 600, NULL));

    baton_session *third = lose_host(all)->session;
    assert_true(baton_was_unbanned(third, "user:1"));
    assert_false(baton_was_unbanned(third, "user:2"));
    assert_ok(baton_ban(third, "user:1", NULL));
    assert_false(baton_was_unbanned(third, "user:1"));
    fair_close(all);
}

static bool ban_and_think_better(peer *self, const baton_event *event) {
    if (event->kind != BATON_EVENT_REQUEST) return false;
    assert_ok(baton_ban(self->session, key_of(self->party->peers[1].secret), NULL));
    assert_ok(baton_refuse(self->session, "no"));
    return true;
}

TEST(a_request_that_fails_takes_its_ban_back) {
    party *all = fair_of(2, rough(8));
    peer *asker = &all->peers[1];
    fair_play(all, ban_and_think_better);
    assert_int_equal(await_reply(asker, ask(asker, "vote"))->event.outcome, BATON_OUTCOME_FAILED);
    assert_in(asker);
    assert_int_equal(baton_ban_count(host_of(all)->session), 0);
    fair_close(all);
}

TEST(a_stranger_with_many_keys_uses_up_only_its_own_seats) {
    party *all = fair_empty(rough(7));
    all->rules.max_players = all->rules.max_seats = 3;
    fair_fill(all, 2);
    peer *first = host_of(all);
    peer *regular = &all->peers[1];
    baton_player player = player_of(regular);
    run_for_ms(all, 8000);
    leave(regular);

    peer *stranger = fair_add(all, BATON_MEMBER_PLAYER);
    baton_entity boat = 0;
    for (int keys = 0; keys < 4; keys++) {
        stranger->secret[0]++;
        assert_in(try_again(stranger));
        if (boat) assert_int_equal(baton_owner_of(world_of(first), boat), 0);
        boat = spawn(first, wares_of(all)->boat, player_of(stranger));
        leave(stranger);
        run_until(all, baton_player_count(first->session) == 1, 3000);
    }
    assert_int_equal(baton_count(world_of(first), BATON_TYPE_PLAYER), 3);
    assert_int_equal(player_of(try_again(regular)), player);
    assert_views_agree(all);
    fair_close(all);
}

/* Signs a body as a backend in another language would. */
static baton_result read_body(const char *format, bt_account_claim *claim) {
    char body[512];
    char text[1024];
    bt_identity signer;
    uint8_t signature[BT_SIGNATURE_BYTES];
    const char *key = strstr(format, "KEY");
    size_t length = (size_t)snprintf(body, sizeof body, "%.*s%s%s", (int)(key - format), format,
                                     key_of(impostor), key + 3);
    assert_ok(bt_identity_from_seed(&signer, issuer));
    crypto_sign_detached(signature, NULL, (const uint8_t *)body, length, signer.secret);
    sodium_bin2base64(text, sizeof text, (const uint8_t *)body, length,
                      sodium_base64_VARIANT_URLSAFE);
    size_t at = strlen(text);
    text[at++] = '.';
    sodium_bin2base64(text + at, sizeof text - at, signature, sizeof signature,
                      sodium_base64_VARIANT_URLSAFE);
    return bt_account_claim_read((bt_span){(const uint8_t *)text, strlen(text)},
                                 (bt_span){signer.key.bytes, BT_KEY_BYTES}, claim);
}

TEST(a_backends_mistakes_are_named) {
#define START "baton-claim 1\naudience=a\nkey=KEY\n"
    static const char *const cases[][2] = {
        {START "id=x\n", "no \"expires\""},
        {START "id=x\nexpires=1800000000000\n", "whole seconds"},
        {START "name=\nid=admin\nid=x\nexpires=1\n", "\"id\" twice"},
        {START "id=x\nexpires=1", "a line feed"},
        {START "id=x\nexpires=1\nname=\xE2\x80\x8F\n", "control characters"},
        {START "id=x\nexpires=1\nname=\xC2\x9B\n", "control characters"},
        {"baton-claim 1\naudience=a\nexpires=1\nid=KEY\nkey=x\n", "key must be 64"}};
    bt_account_claim claim;
    assert_ok(read_body(START "later=1\nexpires=5\nid=x=y\n", &claim));
    assert_string_equal(claim.id, "x=y");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_not_equal(read_body(cases[i][0], &claim), BATON_OK);
        assert_contains(baton_error_text(), cases[i][1]);
    }
    char text[BATON_MAX_CLAIM_BYTES + 1];
    baton_claim posing = {sizeof posing, key_of(issuer), "a", key_of(issuer), NULL, NULL, 1};
    assert_int_equal(baton_sign_claim(&posing, issuer, text), BATON_ERROR_ARGUMENT);
}

static bool admit_anyone(peer *self, const baton_event *event) {
    if (event->kind == BATON_EVENT_KNOCK) {
        assert_ok(baton_admit(self->session, event->request, "vip"));
        return true;
    }
    if (!self->config.allocator) return false;
    /* The market takes its own writes for granted. */
    counting_allocator *memory = self->config.allocator->context;
    counting_allocator before = *memory;
    memory->refuse_at = 0;
    market_play(&self->party->market, self->session, event);
    memory->calls = before.calls;
    memory->refuse_at = before.refuse_at;
    return true;
}

/* The host is refused that allocation, counted from when it has begun. Returns how many it made. */
static size_t knock_and_be_banned(size_t refuse_at) {
    counting_allocator memory;
    counting_allocator_start(&memory);
    party *all = fair_empty((network){1, 1, 0});
    all->rules.allocator = &memory.allocator;
    all->rules.heirs = BATON_NO_HEIRS;
    all->market.still = true;
    fair_play(all, admit_anyone);
    baton_session *host =
        host_of(open_behind(all, (baton_door_config){.ask_game = 1}, NULL))->session;
    all->rules.allocator = NULL;
    size_t before = memory.calls;
    memory.refuse_at = before + refuse_at;

    peer *guest = fair_add(all, BATON_MEMBER_PLAYER);
    guest->config.claim = claim_for(guest->secret, "user:1", "fair", 600, issuer);
    join(guest, host_of(all));
    run_until(all, is_playing(guest), 15000);
    assert_string_equal(info_of(host_of(all), guest).tier, "vip");
    if (baton_ban(host, "user:1", "rude") == BATON_ERROR_MEMORY) {
        assert_int_equal(baton_ban_count(host), 0);
        assert_ok(baton_ban(host, "user:1", "rude"));
    }
    run_until(all, guest->over, 15000);
    assert_out(try_again(guest), "banned: rude");
    if (baton_unban(host, "user:1") == BATON_ERROR_MEMORY) assert_ok(baton_unban(host, "user:1"));
    assert_int_equal(baton_ban_count(host), 0);
    fair_close(all);
    assert_int_equal(memory.live, 0);
    return memory.calls - before;
}

TEST(a_door_that_is_refused_memory_neither_opens_to_the_banned_nor_stays_shut) {
    size_t refuse_at = 1;
    while (knock_and_be_banned(refuse_at) >= refuse_at) refuse_at++;
    assert_true(refuse_at > 10);
}

TEST(after_five_minutes_away_only_a_fresh_claim_gets_a_player_back) {
    party *all = fair_empty(rough(20));
    all->market.still = true;
    all->rules.heirs = BATON_NO_HEIRS;
    open_behind(all, (baton_door_config){.require_identity = 1}, NULL);
    peer *ready = try_as(all, "user:1", 60, NULL);
    peer *lapsed = try_as(all, "user:2", 60, NULL);
    baton_player player = player_of(ready);
    assert_ok(baton_present_claim(ready->session,
                                  claim_for(ready->secret, "user:1", "fair", 600, issuer)));
    assert_ok(baton_sim_pause(all->sim, ready->machine));
    assert_ok(baton_sim_pause(all->sim, lapsed->machine));
    run_for_ms(all, 320000);
    assert_int_equal(baton_player_count(host_of(all)->session), 1);

    assert_ok(baton_sim_resume(all->sim, ready->machine));
    assert_ok(baton_sim_resume(all->sim, lapsed->machine));
    run_until(all, lapsed->over && ready->events[BATON_EVENT_JOINED] == 2, 20000);
    assert_contains(lapsed->last_reason, "expired");
    assert_int_equal(player_of(ready), player);
    fair_close(all);
}

TEST(one_taken_off_the_allow_list_plays_on_but_no_host_lets_them_in_again) {
    const char *const allowed[] = {"user:1", "user:2", "user:3"};
    party *all = fair_behind((baton_door_config){.allow = allowed, .allow_count = 3}, NULL, 21);
    try_as(all, "user:1", 600, NULL);
    try_as(all, "user:2", 600, NULL);
    peer *last = try_as(all, "user:3", 600, NULL);
    assert_ok(baton_set_allowed(host_of(all)->session, "user:3", false));
    assert_ok(baton_set_allowed(host_of(all)->session, "user:never", false));
    run_for_ms(all, 1000);
    lose_host(all);
    assert_in(last);
    leave(last);
    last->config.claim = claim_for(last->secret, "user:3", "fair", 600, issuer);
    assert_out(try_again(last), "list");
    fair_close(all);

    all = fair_of(1, rough(21));
    assert_fails(baton_set_allowed(host_of(all)->session, "user:1", true), BATON_ERROR_STATE,
                 "no allow list");
    fair_close(all);
}

TEST(a_second_machine_cannot_take_the_seat_of_the_host) {
    party *all = fair_behind((baton_door_config){0}, NULL, 22);
    peer *heir = try_as(all, "user:1", 600, NULL);
    try_as(all, NULL, 0, NULL);
    assert_ptr_equal(lose_host(all), heir);
    assert_out(try_as(all, "user:1", 600, NULL), "the host is playing under the same account");
    assert_ptr_equal(host_of(all), heir);
    assert_purchase(heir, BATON_OUTCOME_CONFIRMED);
    fair_close(all);
}

TEST(a_first_host_whose_claim_is_no_good_plays_anonymously_and_gets_its_seat_back) {
    party *all = fair_empty(rough(23));
    all->rules.claim = "rubbish";
    open_behind(all, (baton_door_config){0}, NULL);
    all->rules.claim = NULL;
    peer *first = host_of(all);
    peer *witness = try_as(all, NULL, 0, NULL);
    try_as(all, NULL, 0, NULL);
    baton_player player = player_of(first);
    assert_contains(first->log, "this player is anonymous: ");
    assert_string_equal(info_of(witness, first).identity, key_of(first->secret));

    cut_off(first);
    run_for_ms(all, 5000);
    baton_sim_heal(all->sim);
    await_order(all);
    assert_ptr_not_equal(host_of(all), first);
    assert_in(first);
    assert_int_equal(player_of(first), player);
    fair_close(all);
}

TEST(the_games_word_on_one_account_does_not_let_in_another) {
    party *all = fair_behind((baton_door_config){.ask_game = 1}, NULL, 24);
    peer *first = host_of(all);
    peer *joiner = fair_add(all, BATON_MEMBER_PLAYER);
    joiner->config.claim = claim_for(joiner->secret, "user:1", "fair", 600, issuer);
    join(joiner, first);
    run_until(all, first->events[BATON_EVENT_KNOCK], 3000);
    assert_ok(baton_present_claim(joiner->session,
                                  claim_for(joiner->secret, "user:2", "fair", 600, issuer)));
    assert_ok(
        baton_admit(first->session, last_note(first, BATON_EVENT_KNOCK)->event.request, NULL));
    run_until(all, joiner->over, 5000);
    assert_out(joiner, "changed its identity");
    assert_int_equal(baton_player_count(first->session), 1);
    fair_close(all);
}

TEST(a_claim_or_password_past_its_limit_is_refused_and_the_old_password_stands) {
    party *all = fair_behind((baton_door_config){0}, "old", 25);
    baton_session *session = host_of(all)->session;
    char text[BATON_MAX_CLAIM_BYTES + 2] = {0};
    memset(text, 'x', sizeof text - 1);
    assert_fails(baton_present_claim(session, text), BATON_ERROR_LIMIT, "its limit is 2047");
    text[BATON_MAX_PASSWORD_BYTES + 1] = '\0';
    assert_fails(baton_set_password(session, text), BATON_ERROR_LIMIT, "its limit is 255");
    assert_out(try_as(all, NULL, 0, NULL), "password");
    assert_in(try_as(all, NULL, 0, "old"));
    text[BATON_MAX_PASSWORD_BYTES] = '\0';
    assert_ok(baton_set_password(session, text));
    assert_in(try_as(all, NULL, 0, text));
    fair_close(all);
}

/* The puppet is sent away, but keeps its idle link to the heir, which then takes over. */
static bool is_told_of_the_takeover(bool still_banned) {
    party *all = fair_of(3, rough(9));
    baton_session *first = host_of(all)->session;
    peer *heir = heir_of(all, 0);
    puppet *rogue = puppet_join(all, BATON_MEMBER_GUEST);
    const char *id = key_of((const uint8_t[BATON_KEY_BYTES]){9});
    puppet_call(rogue, heir);
    assert_ok(baton_ban(first, id, NULL));
    if (!still_banned) assert_ok(baton_unban(first, id));
    puppet_run(rogue, 600);
    assert_int_equal(baton_player_count(first), 3);
    crash(host_of(all));
    puppet_run(rogue, 3000);
    assert_ptr_equal(host_of(all), heir);
    assert_int_not_equal(rogue->links[heir - all->peers], 0);
    bool told = rogue->proof.line.epoch == status_of(heir).epoch;
    puppet_destroy(rogue);
    fair_close(all);
    return told;
}

TEST(a_successor_tells_its_line_to_a_caller_who_has_a_seat_unless_they_are_banned) {
    assert_true(is_told_of_the_takeover(false));
    assert_false(is_told_of_the_takeover(true));
}

/* An account needs a seat of its own, while the same key's anonymous one is still occupied. */
TEST(with_every_seat_occupied_one_who_signs_in_is_refused_until_a_seat_is_empty) {
    party *all = fair_empty(rough(10));
    all->rules.max_players = all->rules.max_seats = 2;
    all->rules.heirs = BATON_NO_HEIRS;
    open_behind(all, (baton_door_config){0}, NULL);
    peer *player = try_as(all, NULL, 0, NULL);
    baton_player anonymous = player_of(player);
    crash(player);
    player->config.claim = claim_for(player->secret, "user:1", "fair", 600, issuer);
    assert_out(try_again(player), "all 2 seats are taken");
    assert_int_equal(baton_player_count(host_of(all)->session), 2);

    run_until(all, baton_player_count(host_of(all)->session) == 1, 11000);
    assert_in(try_again(player));
    assert_int_not_equal(player_of(player), anonymous);
    fair_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_claim_that_was_checked_makes_a_player_verified),
        cmocka_unit_test(an_account_has_one_seat_on_any_machine_and_under_any_host),
        cmocka_unit_test(a_claim_that_runs_out_locks_out_no_one_who_is_playing),
        cmocka_unit_test(a_successor_applies_every_check),
        cmocka_unit_test(so_it_does_through_a_relay),
        cmocka_unit_test(a_joiner_who_has_not_passed_is_sent_nothing_of_the_session),
        cmocka_unit_test(an_answer_is_good_for_one_password_one_joiner_and_one_host),
        cmocka_unit_test(a_ban_outlives_a_reconnect_and_a_takeover_until_it_is_lifted),
        cmocka_unit_test(a_request_that_fails_takes_its_ban_back),
        cmocka_unit_test(a_stranger_with_many_keys_uses_up_only_its_own_seats),
        cmocka_unit_test(a_backends_mistakes_are_named),
        cmocka_unit_test(a_door_that_is_refused_memory_neither_opens_to_the_banned_nor_stays_shut),
        cmocka_unit_test(after_five_minutes_away_only_a_fresh_claim_gets_a_player_back),
        cmocka_unit_test(one_taken_off_the_allow_list_plays_on_but_no_host_lets_them_in_again),
        cmocka_unit_test(a_second_machine_cannot_take_the_seat_of_the_host),
        cmocka_unit_test(
            a_first_host_whose_claim_is_no_good_plays_anonymously_and_gets_its_seat_back),
        cmocka_unit_test(the_games_word_on_one_account_does_not_let_in_another),
        cmocka_unit_test(a_claim_or_password_past_its_limit_is_refused_and_the_old_password_stands),
        cmocka_unit_test(
            a_successor_tells_its_line_to_a_caller_who_has_a_seat_unless_they_are_banned),
        cmocka_unit_test(
            with_every_seat_occupied_one_who_signs_in_is_refused_until_a_seat_is_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
