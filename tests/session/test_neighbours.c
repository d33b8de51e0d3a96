/* More members behind one address than the 256 links that it may have as a stranger. */
#include "session/state.h"
#include "support/check.h"

#include <baton/sim.h>

enum {
    HOST,
    HEIR,
    GUESTS = 300,
    PORT = 7777,
    RATE_HZ = 10
};

typedef struct hall {
    baton_sim *sim;
    baton_schema *schema;
    size_t count;
    baton_transport *transports[2 + GUESTS];
    baton_session *sessions[2 + GUESTS];
} hall;

static void arrive(hall *self, baton_machine machine, baton_member_kind kind) {
    size_t at = self->count++;
    assert_ok(baton_sim_open(self->sim, machine, at == HOST ? PORT : 0, &self->transports[at]));
    baton_session_config config = {.size = sizeof config,
                                   .schema = self->schema,
                                   .transport = self->transports[at],
                                   .kind = kind,
                                   .tick_rate_hz = RATE_HZ,
                                   .max_players = 2 + GUESTS};
    char address[BATON_ADDRESS_TEXT_BYTES];
    baton_sim_address_text(self->sim, 1, PORT, address, sizeof address);
    assert_ok(at == HOST ? baton_host(&config, &self->sessions[at])
                         : baton_join(&config, address, &self->sessions[at]));
}

static void run_frames(const hall *self) {
    for (size_t i = 0; i < self->count; i++) {
        assert_ok(baton_receive(self->sessions[i]));
        for (baton_event event; baton_poll(self->sessions[i], &event);) {
            assert_int_not_equal(event.kind, BATON_EVENT_REFUSED);
        }
        assert_ok(baton_send(self->sessions[i]));
    }
    baton_sim_advance(self->sim, 1000000 / RATE_HZ);
}

TEST(every_member_behind_one_address_keeps_an_idle_link_to_the_heir) {
    hall all = {0};
    assert_ok(baton_sim_create(&(baton_sim_config){.size = sizeof(baton_sim_config)}, &all.sim));
    assert_ok(baton_schema_create(NULL, &all.schema));
    baton_machine machines[3];
    for (size_t i = 0; i < 3; i++) assert_ok(baton_sim_add_machine(all.sim, &machines[i]));
    arrive(&all, machines[HOST], BATON_MEMBER_PLAYER);
    arrive(&all, machines[HEIR], BATON_MEMBER_PLAYER);

    for (size_t frames = 0; all.sessions[HEIR]->callers.all.count < GUESTS; frames++) {
        assert_in_range(frames, 0, 15 * RATE_HZ);
        for (size_t i = 0; i < 16 && all.count < 2 + GUESTS; i++) {
            arrive(&all, machines[2], BATON_MEMBER_GUEST);
        }
        run_frames(&all);
    }
    for (size_t i = 0; i < all.count; i++) {
        baton_session_destroy(all.sessions[i]);
        baton_transport_close(all.transports[i]);
    }
    baton_schema_destroy(all.schema);
    baton_sim_destroy(all.sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_member_behind_one_address_keeps_an_idle_link_to_the_heir),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
