/* Scripts that host and join by code. */
#include <baton/lobby.h>
#include <baton/relay.h>

#include <stdio.h>

#include "lua/party.h"

/* Its arguments are the relay's address and, for a joiner, a code. It prints each new state. */
static const char game[] =
    "local relay, code = net.args[1], net.args[2]\n"
    "local last\n"
    "net.on('created', function()\n"
    "  if code then net.join(code, { relay = relay }) else net.host { relay = relay } end\n"
    "end)\n"
    "net.on('lobby', function() print('lobby', net.lobbyState()) end)\n"
    "net.on('tick', function()\n"
    "  local state, sentence = net.joinState()\n"
    "  local now = table.concat({ state, net.role(), net.lobbyCode() or '-', net.route() or '-',\n"
    "    sentence, net.lobbyInvite() }, ' ')\n"
    "  if now ~= last then print(now) end\n"
    "  last = now\n"
    "end)\n";

typedef struct scene {
    script_party *party;
    baton_transport *transport;
    baton_relay *relay;
    char address[BATON_ADDRESS_TEXT_BYTES];
} scene;

static void set_scene(scene *self) {
    self->party = party_playing(game);
    baton_machine machine;
    assert_ok(baton_sim_add_machine(self->party->sim, &machine));
    assert_ok(baton_sim_open(self->party->sim, machine, BATON_RELAY_PORT, &self->transport));
    baton_relay_config config = {.size = sizeof config, .transport = self->transport};
    assert_ok(baton_relay_create(&config, &self->relay));
    baton_sim_address_text(self->party->sim, machine, BATON_RELAY_PORT, self->address,
                           sizeof self->address);
}

static void end_scene(scene *self) {
    baton_relay_destroy(self->relay);
    baton_transport_close(self->transport);
    party_destroy(self->party);
}

static member *play(scene *self, const char *code, uint64_t ms) {
    const char *args[] = {self->address, code};
    self->party->config.args = args;
    self->party->config.arg_count = code ? 2 : 1;
    member *added = start(self->party, BT_SCRIPT_START_OWN);
    for (uint64_t at = 0; at < ms; at += 20) {
        run_for_ms(self->party, 20);
        baton_relay_step(self->relay);
    }
    assert_running(added);
    return added;
}

TEST(scripts_meet_by_code_and_the_code_outlives_the_host) {
    scene here;
    set_scene(&here);
    member *first = play(&here, NULL, 1500);
    char code[BATON_CODE_BYTES];
    char line[128];
    (void)snprintf(code, sizeof code, "%s", baton_lobby_code(bt_script_session(first->script)));
    assert_contains(first->printed, "joined host - -");
    assert_contains(first->printed, "lobby\topen\tthe lobby code is");

    const member *second = play(&here, code, 5000);
    assert_contains(second->printed, "connecting client - -");
    (void)snprintf(line, sizeof line, "joined client %s direct In the session. relay://%s/%s/",
                   code, here.address, code);
    assert_contains(second->printed, line);
    crash(first);
    assert_contains(play(&here, code, 8000)->printed, line);
    assert_contains(second->printed, "joined host");
    end_scene(&here);
}

TEST(a_join_state_has_the_relays_own_words) {
    scene here;
    set_scene(&here);
    assert_contains(play(&here, "qk7-rm", 2000)->printed, "refused offline - - no lobby QK7RM");
    assert_contains(play(&here, "relay://", 100)->printed, "refused offline");
    char key[BATON_KEY_TEXT_BYTES];
    assert_ok(baton_relay_set_reservations(here.relay, (const char *[]){"QK7RM"},
                                           (const char *[]){baton_relay_key(here.relay, key)}, 1,
                                           NULL));
    assert_contains(play(&here, "QK7RM", 2000)->printed, "starting client");
    end_scene(&here);
}

TEST(wrong_options_are_errors) {
    static const char *const cases[][2] = {
        {"net.host { relay = 7 }", "net.host: relay"},
        {"net.host { relay = 'a:b' }", "a:b"},
        {"net.host { relayOnly = true }", "needs a relay"},
        {"net.host { relay = 'E=localhost', region = 'U' }", "region U"},
        {"net.host { gameKey = ('x'):rep(129) }", "over 128 bytes"},
        {"net.join('QK7RM', { relayonly = true })", "relayOnly"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        script_party *party = party_playing(cases[i][0]);
        assert_contains(bt_script_reason(load(party)->script), cases[i][1]);
        party_destroy(party);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scripts_meet_by_code_and_the_code_outlives_the_host),
        cmocka_unit_test(a_join_state_has_the_relays_own_words),
        cmocka_unit_test(wrong_options_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
