#include "lobbies.h"

void start_relay(party *self) {
    static const uint8_t secret[BATON_KEY_BYTES] = {1};
    baton_relay_config *config = &self->relay_config;
    assert_null(self->relay);
    if (self->relay_machine) {
        assert_ok(baton_sim_restart(self->sim, self->relay_machine));
    } else {
        assert_ok(baton_sim_add_machine(self->sim, &self->relay_machine));
    }
    baton_sim_address_text(self->sim, self->relay_machine, BATON_RELAY_PORT, self->relay_address,
                           sizeof self->relay_address);
    config->size = sizeof *config;
    if (!config->secret) config->secret = secret;
    assert_ok(baton_sim_open(self->sim, self->relay_machine, BATON_RELAY_PORT, &config->transport));
    assert_ok(baton_relay_create(config, &self->relay));
}

void crash_relay(party *self) {
    assert_ok(baton_sim_crash(self->sim, self->relay_machine));
    baton_relay_destroy(self->relay);
    baton_transport_close(self->relay_config.transport);
    self->relay = NULL;
    self->relay_config.transport = NULL;
}

peer *party_add_behind(party *self, baton_nat nat) {
    peer *added = party_add(self);
    assert_ok(baton_sim_set_nat(self->sim, added->machine, nat));
    return added;
}

static void tell_of_relay(peer *self) {
    self->lobby.size = sizeof self->lobby;
    if (!self->lobby.relay) self->lobby.relay = self->party->relay_address;
    self->config.lobby = &self->lobby;
}

void host_lobby(peer *self) {
    tell_of_relay(self);
    host(self);
}

void join_lobby(peer *self, const char *code) {
    tell_of_relay(self);
    join_address(self, code);
}

void lobby_fill(party *self, size_t players, baton_nat nat) {
    if (!self->relay_machine) start_relay(self);
    if (self->count == 0) host_lobby(party_add_behind(self, nat));
    run_until(self, baton_lobby_code(host_of(self)->session), 5000);
    while (self->count < players) {
        join_lobby(party_add_behind(self, nat), baton_lobby_code(host_of(self)->session));
    }
    run_until(self, is_in_order(self), 15000);
    run_for_ms(self, 2000);
    forget_stories(self);
}

party *lobby_of(size_t players, network conditions, baton_nat nat) {
    party *self = party_empty(conditions);
    lobby_fill(self, players, nat);
    return self;
}
