/* The door, from Lua. */
#include "party.h"

#include <baton/identity.h>

#include <stdio.h>

static const char watcher[] =
    "for _, name in ipairs { 'refused', 'kicked' } do\n"
    "  net.on(name, function(why) print(name .. ': ' .. why) end) end\n"
    "net.on('playerJoined', function(player)\n"
    "  local who = net.identity(player)\n"
    "  print(player.name, who.verified and who.id, who.name, who.tier) end)\n";

static script_party *party_with(const char *source) {
    char whole[4096];
    (void)snprintf(whole, sizeof whole, "%s%s", watcher, source);
    return party_playing(whole);
}

static member *arrive(script_party *party, bt_script_opening opening) {
    member *arrived = start(party, opening);
    run_for_ms(party, 2500);
    return arrived;
}

TEST(a_claim_for_the_players_own_key_gets_past_require_identity) {
    static const uint8_t issuer[BATON_KEY_BYTES] = {1};
    static const uint8_t secret[BATON_KEY_BYTES] = {2}; /* B's. */
    char issuer_key[BATON_KEY_TEXT_BYTES];
    char key[BATON_KEY_TEXT_BYTES];
    char text[BATON_MAX_CLAIM_BYTES + 1];
    assert_ok(baton_public_key(issuer, issuer_key));
    assert_ok(baton_public_key(secret, key));
    baton_claim claim = {sizeof claim, key, "dash", "user:7", "Seven", "gold", 946684800 + 60};
    assert_ok(baton_sign_claim(&claim, issuer, text));
    char source[3000];
    (void)snprintf(source, sizeof source,
                   "net.configure { requireIdentity = true, issuers = '%s', audiences = 'dash' }\n"
                   "if net.publicKey() == '%s' then net.presentClaim('%s') end\n",
                   issuer_key, key, text);

    script_party *party = party_with(source);
    member *host = arrive(party, BT_SCRIPT_START_HOST);
    arrive(party, BT_SCRIPT_START_JOIN);
    assert_contains(arrive(party, BT_SCRIPT_START_JOIN)->printed,
                    "refused: this session requires a verified identity");
    assert_string_equal(host->printed, "A\tfalse\tA\tunknown\nB\tuser:7\tSeven\tgold\n");
    party_destroy(party);
}

TEST(the_knock_handler_admits_refuses_waits_and_fails_shut) {
    script_party *party = party_with("local later\n"
                                     "net.on('tick', function()\n"
                                     "  if later then later(true) later = nil end end)\n"
                                     "net.onKnock(function(who, answer)\n"
                                     "  if who.name == 'B' then return true, 'friend' end\n"
                                     "  if who.name == 'C' then return false, 'no Cs' end\n"
                                     "  if who.name == 'D' then error('ouch') end\n"
                                     "  later = answer end)");
    member *host = arrive(party, BT_SCRIPT_START_HOST);
    arrive(party, BT_SCRIPT_START_JOIN);
    assert_string_equal(arrive(party, BT_SCRIPT_START_JOIN)->printed, "refused: no Cs\n");
    assert_contains(arrive(party, BT_SCRIPT_START_JOIN)->printed, "did not let this player in");
    arrive(party, BT_SCRIPT_START_JOIN);
    assert_running(host);
    assert_contains(host->logged, "ouch");
    assert_string_equal(host->printed,
                        "A\tfalse\tA\tunknown\nB\tfalse\tB\tfriend\nE\tfalse\tE\tunknown\n");
    party_destroy(party);
}

TEST(a_lobby_offers_a_password_and_the_host_bans_and_unbans) {
    script_party *party = party_with(
        "net.setPassword('sesame')\n"
        "net.on('created', function()\n"
        "  if net.me().name ~= 'A' then\n"
        "    net.join(net.args[1], { password = net.me().name == 'B' and 'sesame' or 'x' }) end\n"
        "end)\n"
        "net.on('joined', function() if not net.isServer() then net.rpc('hello') end end)\n"
        "net.onRpc('hello', function(_, player) net.ban(player, 'rude') end)\n"
        "net.on('playerLeft', function(player)\n"
        "  local ban = net.bans()[1]\n"
        "  print(ban.id == player.id, ban.name, ban.reason, net.unban(ban.id), net.unban(player))\n"
        "  print('lifted', net.wasUnbanned(player), net.wasUnbanned('user:1'))\n"
        "end)");
    member *host = arrive(party, BT_SCRIPT_START_HOST);
    assert_contains(arrive(party, BT_SCRIPT_START_OFFLINE)->printed, "kicked: rude\n");
    assert_contains(host->printed, "true\tB\trude\ttrue\tfalse\nlifted\ttrue\tfalse\n");
    assert_contains(arrive(party, BT_SCRIPT_START_OFFLINE)->printed, "the password is wrong");
    party_destroy(party);
}

TEST(a_bad_list_is_an_error_that_names_its_entry) {
    static const char *const cases[][2] = {
        {"net.configure { deny = { 'a', 'b c' } }", "main.lua:1: net.configure: deny[2]: an id"},
        {"net.configure { allow = { ann = true } }", "allow must be an array"},
        {"net.configure { issuers = 'abc' }", "issuers[1]: a public key must be 64"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        script_party *party = party_playing(cases[i][0]);
        assert_contains(bt_script_reason(load(party)->script), cases[i][1]);
        party_destroy(party);
    }
}

TEST(a_script_puts_a_player_on_the_allow_list_and_takes_them_off) {
    static const uint8_t secrets[][BATON_KEY_BYTES] = {{2}, {3}}; /* B's and C's. */
    char keys[2][BATON_KEY_TEXT_BYTES];
    for (size_t i = 0; i < 2; i++) assert_ok(baton_public_key(secrets[i], keys[i]));
    char source[512];
    (void)snprintf(source, sizeof source,
                   "net.configure { allow = { '%s' } }\n"
                   "net.on('created', function()\n"
                   "  net.setAllowed('%s', false); net.setAllowed('%s', true) end)\n",
                   keys[0], keys[0], keys[1]);
    script_party *party = party_with(source);
    member *host = arrive(party, BT_SCRIPT_START_HOST);
    assert_contains(arrive(party, BT_SCRIPT_START_JOIN)->printed, "refused: ");
    arrive(party, BT_SCRIPT_START_JOIN);
    assert_string_equal(host->printed, "A\tfalse\tA\tunknown\nC\tfalse\tC\tunknown\n");
    party_destroy(party);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_claim_for_the_players_own_key_gets_past_require_identity),
        cmocka_unit_test(the_knock_handler_admits_refuses_waits_and_fails_shut),
        cmocka_unit_test(a_lobby_offers_a_password_and_the_host_bans_and_unbans),
        cmocka_unit_test(a_bad_list_is_an_error_that_names_its_entry),
        cmocka_unit_test(a_script_puts_a_player_on_the_allow_list_and_takes_them_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
