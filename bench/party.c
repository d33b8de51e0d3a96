#include "party.h"

#include <stdlib.h>

#include "must.h"

enum {
    PORT = 7777,
    LINK_BYTES_PER_S = 50000000 / 8,
    STEP_US = 1000
};

static void add_member(party *group, baton_session_config config) {
    party_member *member = &group->members[group->count++];
    must(baton_sim_add_machine(group->sim, &member->machine));
    must(baton_sim_open(group->sim, member->machine, PORT, &member->transport));
    config.transport = member->transport;
    if (member == group->members) {
        must(baton_host(&config, &member->session));
        return;
    }
    char address[BATON_ADDRESS_TEXT_BYTES];
    baton_sim_address_text(group->sim, group->members[0].machine, PORT, address, sizeof address);
    must(baton_join(&config, address, &member->session));
}

party party_gather(const baton_session_config *config, size_t count, baton_member_kind kind,
                   const party_network *network, uint64_t seed) {
    const baton_conditions link = {.size = sizeof link,
                                   .delay_us = network->round_trip_ms * 500,
                                   .loss = network->loss,
                                   .bandwidth_bytes_per_s = LINK_BYTES_PER_S};
    const baton_sim_config sim = {.size = sizeof sim, .conditions = &link, .seed = seed};
    party group = {.members = must_allocate(count, sizeof *group.members)};
    must(baton_sim_create(&sim, &group.sim));

    baton_session_config joiner = *config;
    joiner.kind = kind;
    for (size_t i = 0; i < count; i++) add_member(&group, i ? joiner : *config);
    /* A join that fails ends in an event, on which party_step gives up. */
    for (size_t i = 1; i < count; i++) {
        while (!baton_me(group.members[i].session)) party_step(&group, NULL, NULL);
    }
    return group;
}

void party_disband(party *group) {
    for (size_t i = 0; i < group->count; i++) {
        baton_session_destroy(group->members[i].session);
        baton_transport_close(group->members[i].transport);
    }
    baton_sim_destroy(group->sim);
    free(group->members);
    *group = (party){0};
}

static void run_frame(baton_session *session, party_handler handle, void *context) {
    must(baton_receive(session));
    for (baton_event event; baton_poll(session, &event);) {
        if (event.kind == BATON_EVENT_REFUSED || event.kind == BATON_EVENT_ENDED)
            give_up(event.text);
        if (handle) handle(context, session, &event);
    }
    must(baton_send(session));
}

void party_step(party *group, party_handler handle, void *context) {
    for (size_t i = 0; i < group->count; i++) {
        const party_member *member = &group->members[i];
        if (baton_sim_is_running(group->sim, member->machine))
            run_frame(member->session, handle, context);
    }
    baton_sim_advance(group->sim, STEP_US);
}
