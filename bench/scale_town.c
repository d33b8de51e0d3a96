#include "scale_town.h"

#include <math.h>
#include <stdlib.h>

#include "must.h"

enum {
    SEED = 1,
    PORT = 7777,
    LINK_BYTES_PER_S = 50000000 / 8,
    JOINERS_A_TICK = 250,
    SETTLING_TICKS = 10,
    VIEWERS_CHECKED_IN_FULL = 16
};

static const uint8_t standby_secret[BATON_KEY_BYTES] = "a secret that the servers share";

double town_side_m(size_t things) {
    return TOWN_RADIUS_M * sqrt(acos(-1) * (double)things / TOWN_SEEN);
}

static baton_schema *declare(town *place) {
    const baton_type_config type = {.size = sizeof type, .name = "thing"};
    const baton_field_config position = {.size = sizeof position,
                                         .name = "position",
                                         .kind = BATON_KIND_VEC2,
                                         .precision = 0.01,
                                         .position = 1};
    const baton_field_config yaw = {
        .size = sizeof yaw, .name = "yaw", .kind = BATON_KIND_ANGLE, .bits = WANDER_YAW_BITS};
    baton_schema *schema;
    must(baton_schema_create(NULL, &schema));
    must(baton_schema_add_type(schema, &type, &place->type));
    must(baton_schema_add_field(schema, place->type, &position, &place->position));
    must(baton_schema_add_field(schema, place->type, &yaw, &place->yaw));
    return schema;
}

static baton_world *host_world(const town *place) {
    return baton_session_world(place->host);
}

static void show(const town *place, const town_walker *walker) {
    must(
        baton_set_vec2(host_world(place), walker->entity, place->position, &walker->body.position));
    must(baton_set_float(host_world(place), walker->entity, place->yaw,
                         wanderer_yaw(&walker->body)));
}

/* Somewhere in the square of this side whose corner is at (offset, offset). */
static town_walker spawn(town *place, baton_player owner, double side_m, double offset_m) {
    town_walker walker = {.body = wanderer_start(&place->random, side_m)};
    walker.body.position.x += offset_m;
    walker.body.position.y += offset_m;
    must(baton_spawn(host_world(place), place->type, owner, &walker.entity));
    show(place, &walker);
    return walker;
}

static void populate(town *place) {
    double side_m = town_side_m(place->plan.things);
    for (size_t i = 0; i < place->plan.things; i++) {
        town_walker walker = spawn(place, 0, side_m, 0);
        if (i % 10 == 0) place->walkers[place->walker_count++] = walker;
    }
    for (size_t i = 0; i < place->plan.outlying; i++) {
        spawn(place, 0, town_side_m(place->plan.outlying), side_m + (5 * TOWN_RADIUS_M));
    }
}

/* An avatar starts a radius from every edge, so that it has a full view. */
static void play(town *place, const baton_event *event) {
    if (event->kind == BATON_EVENT_PLAYER_JOINED) {
        double side_m = town_side_m(place->plan.things) - (2 * TOWN_RADIUS_M);
        place->walkers[place->walker_count++] = spawn(place, event->player, side_m, TOWN_RADIUS_M);
    }
    if (event->kind != BATON_EVENT_TICK || place->still) return;
    for (size_t i = 0; i < place->walker_count; i++) {
        wanderer_step(&place->walkers[i].body, &place->random);
        show(place, &place->walkers[i]);
    }
}

static void poll_all(town *place, baton_session *session) {
    for (baton_event event; baton_poll(session, &event);) {
        if (event.kind == BATON_EVENT_REFUSED || event.kind == BATON_EVENT_ENDED)
            give_up(event.text);
        if (baton_is_host(session)) play(place, &event);
    }
}

static void step_host(town *place) {
    baton_session *host = place->host;
    meter_reading before = meter_read();
    must(baton_receive(host));
    place->receive_ms = meter_read().processor_ms - before.processor_ms;
    poll_all(place, host);
    before = meter_read();
    must(baton_send(host));
    meter_reading after = meter_read();
    place->send_ms = after.processor_ms - before.processor_ms;
    place->send_wall_ms = after.wall_ms - before.wall_ms;
}

void town_step(town *place, uint64_t elapsed_us) {
    step_host(place);
    place->steps++;
    if (!place->group.sim) return;
    baton_sim_advance(place->group.sim, elapsed_us / 2);
    for (size_t i = 1; i < place->group.count; i++) {
        baton_session *session = place->group.members[i].session;
        must(baton_receive(session));
        poll_all(place, session);
        must(baton_send(session));
    }
    baton_sim_advance(place->group.sim, elapsed_us - (elapsed_us / 2));
}

static party_member *add_machine(town *place) {
    party_member *member = &place->group.members[place->group.count++];
    must(baton_sim_add_machine(place->group.sim, &member->machine));
    must(baton_sim_open(place->group.sim, member->machine, PORT, &member->transport));
    return member;
}

baton_session *town_admit(town *place, baton_member_kind kind) {
    party_member *member = add_machine(place);
    baton_session_config config = place->config;
    config.transport = member->transport;
    config.kind = kind;
    char address[BATON_ADDRESS_TEXT_BYTES];
    baton_sim_address_text(place->group.sim, place->group.members[0].machine, PORT, address,
                           sizeof address);
    must(baton_join(&config, address, &member->session));
    return member->session;
}

static void start_host(town *place, baton_transport *transport) {
    baton_session_config config = place->config;
    config.transport = transport;
    config.allocator = meter_allocator(place->gauge);
    config.kind = BATON_MEMBER_SERVER;
    must(baton_host(&config, &place->host));
    place->group.members[0].transport = transport;
    place->group.members[0].session = place->host;
    baton_random_seed(&place->random, SEED);
    place->walker_count = place->steps = 0;
    place->still = false;
    populate(place);
}

void town_rewind(town *place) {
    party_disband(&place->group);
    place->group = (party){.members = must_allocate(1, sizeof(party_member)), .count = 1};
    start_host(place, meter_play_back(place->gauge));
}

town *town_found(const town_plan *plan) {
    town *place = must_allocate(1, sizeof *place);
    place->plan = *plan;
    place->walkers = must_allocate((plan->things / 10) + plan->viewers + 2, sizeof *place->walkers);
    place->group.members = must_allocate(plan->viewers + 3, sizeof *place->group.members);
    const baton_conditions link = {.size = sizeof link,
                                   .delay_us = plan->round_trip_ms * 500,
                                   .bandwidth_bytes_per_s = LINK_BYTES_PER_S};
    const baton_sim_config sim = {.size = sizeof sim, .conditions = &link, .seed = SEED};
    must(baton_sim_create(&sim, &place->group.sim));
    place->config = (baton_session_config){.size = sizeof place->config,
                                           .schema = declare(place),
                                           .standby_secret = standby_secret,
                                           .tick_rate_hz = WANDER_RATE_HZ,
                                           .send_rate_hz = WANDER_RATE_HZ,
                                           .max_players = (uint32_t)plan->viewers + 1,
                                           .interest_radius = plan->sees_all ? 0 : TOWN_RADIUS_M};
    baton_transport *transport = add_machine(place)->transport;
    place->gauge = meter_create(&transport);
    start_host(place, transport);
    for (size_t i = 1; i <= plan->viewers; i++) {
        town_admit(place, BATON_MEMBER_GUEST);
        if (i % JOINERS_A_TICK == 0) town_step(place, TOWN_TICK_US);
    }
    if (plan->heir) town_admit(place, BATON_MEMBER_SERVER);
    for (size_t i = 1; i <= plan->viewers; i++) {
        while (!baton_me(place->group.members[i].session)) town_step(place, TOWN_TICK_US);
    }
    return place;
}

void town_raze(town *place) {
    party_disband(&place->group);
    meter_destroy(place->gauge);
    baton_schema_destroy((baton_schema *)place->config.schema);
    free(place->walkers);
    free(place);
}

static baton_vec2 position_in(const town *place, const baton_world *world, baton_entity entity) {
    baton_vec2 position;
    must(baton_get_vec2(world, entity, place->position, &position));
    return position;
}

/* Against the host's own positions, with a hair to spare for their rounding. */
static void check_in_full(const town *place, baton_session *viewer) {
    baton_world *truth = host_world(place);
    const baton_world *view = baton_session_world(viewer);
    const town_walker *avatar = place->walkers;
    while (baton_owner_of(truth, avatar->entity) != baton_me(viewer)) avatar++;
    baton_vec2 eye = avatar->body.position;
    for (baton_entity thing = 0; (thing = baton_next(truth, place->type, thing));) {
        baton_vec2 at = position_in(place, truth, thing);
        double distance_m = place->plan.sees_all ? 0 : hypot(at.x - eye.x, at.y - eye.y);
        if (!baton_exists(view, thing)) {
            if (distance_m < TOWN_RADIUS_M - 0.02) give_up("a viewer lacks something in its range");
            continue;
        }
        if (distance_m > (1.1 * TOWN_RADIUS_M) + 0.02) give_up("a viewer has something far away");
        baton_vec2 shown = position_in(place, view, thing);
        if (hypot(at.x - shown.x, at.y - shown.y) > 0.01) give_up("a viewer has a thing misplaced");
    }
}

double town_check(town *place) {
    place->still = true;
    for (size_t i = 0; i < SETTLING_TICKS; i++) town_step(place, TOWN_TICK_US);
    size_t seen = 0;
    size_t viewers = 0;
    size_t stride = (place->group.count / VIEWERS_CHECKED_IN_FULL) + 1;
    for (size_t i = 1; i < place->group.count; i++) {
        baton_session *viewer = place->group.members[i].session;
        if (!baton_me(viewer)) continue;
        viewers++;
        seen += baton_count(baton_session_world(viewer), place->type);
        if ((i - 1) % stride != 0 && i + 1 != place->group.count) continue;
        check_in_full(place, viewer);
        uint64_t sent;
        uint64_t arrived;
        must(baton_view_checksum(place->host, baton_me(viewer), &sent));
        must(baton_view_checksum(viewer, baton_me(viewer), &arrived));
        if (sent != arrived) give_up("a viewer's world is not the one that was sent");
    }
    return (double)seen / (double)viewers;
}
