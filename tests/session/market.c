#include "market.h"

#include "support/check.h"

#include <string.h>

static baton_type add_type(baton_schema *schema, const char *name, baton_lifetime lifetime) {
    baton_type_config config = {.size = sizeof config, .name = name, .lifetime = lifetime};
    baton_type type;
    assert_ok(baton_schema_add_type(schema, &config, &type));
    return type;
}

static baton_field add_field(baton_schema *schema, baton_type type, baton_field_config config) {
    config.size = sizeof config;
    if (!config.kind) config.kind = BATON_KIND_INT;
    baton_field field;
    assert_ok(baton_schema_add_field(schema, type, &config, &field));
    return field;
}

void market_open(market *self, uint64_t seed) {
    typedef baton_field_config field;
    baton_random_seed(&self->random, seed);
    assert_ok(baton_schema_create(NULL, &self->schema));
    baton_schema *schema = self->schema;
    self->avatar = add_type(schema, "Avatar", BATON_LIFETIME_SESSION);
    self->cart = add_type(schema, "Cart", BATON_LIFETIME_SESSION);
    self->crate = add_type(schema, "Crate", BATON_LIFETIME_SCENE);
    self->avatar_gaze = add_field(
        schema, self->avatar,
        (field){.name = "gaze", .writer = BATON_WRITER_OWNER, .lifetime = BATON_LIFETIME_RUN});
    self->avatar_purse =
        add_field(schema, self->avatar, (field){.name = "purse", .audience = BATON_AUDIENCE_OWNER});
    self->cart_position = add_field(schema, self->cart, (field){.name = "position"});
    self->crate_serial = add_field(schema, self->crate, (field){.name = "serial"});
    self->crate_trap =
        add_field(schema, self->crate, (field){.name = "trap", .audience = BATON_AUDIENCE_HOST});
    self->shadow = add_field(schema, BATON_TYPE_SHARED,
                             (field){.name = "shadow", .lifetime = BATON_LIFETIME_SESSION});
    self->score = add_field(schema, BATON_TYPE_SHARED, (field){.name = "score"});
    self->colour = add_field(schema, BATON_TYPE_PLAYER,
                             (field){.name = "colour", .lifetime = BATON_LIFETIME_SESSION});
    self->ledger = add_field(schema, BATON_TYPE_SHARED,
                             (field){.name = "ledger",
                                     .kind = BATON_KIND_MAP,
                                     .key = BATON_KIND_INT,
                                     .of = BATON_KIND_INT,
                                     .max_bytes = 1 << 20,
                                     .lifetime = BATON_LIFETIME_SESSION});
}

void market_close(market *self) {
    baton_schema_destroy(self->schema);
}

static size_t order(market *self, baton_session *session, const char *name) {
    assert_true(self->order_count < MARKET_MAX_ORDERS);
    size_t number = self->order_count++;
    self->orders[number] = (market_order){.buyer = session};
    assert_ok(baton_request(session, name, &number, sizeof number, &self->orders[number].request));
    return number;
}

size_t buy(market *self, baton_session *session) {
    return order(self, session, "buy");
}

size_t haggle(market *self, baton_session *session) {
    return order(self, session, "haggle");
}

int64_t times_run(const market *self, baton_session *session, size_t order) {
    baton_value key = {.kind = BATON_KIND_INT, .as.integer = (int64_t)order};
    baton_value times;
    baton_result result =
        baton_map_get(baton_session_world(session), BATON_SHARED, self->ledger, &key, &times, 1);
    return result == BATON_OK ? times.as.integer : 0;
}

baton_entity avatar_of(const market *self, baton_session *session, baton_player player) {
    baton_world *world = baton_session_world(session);
    for (baton_entity avatar = 0; (avatar = baton_next(world, self->avatar, avatar));) {
        if (baton_owner_of(world, avatar) == player) return avatar;
    }
    return 0;
}

static void serve(market *self, baton_session *session, const baton_event *event) {
    size_t number;
    if (event->length != sizeof number) return;
    memcpy(&number, event->data, sizeof number);
    baton_value key = {.kind = BATON_KIND_INT, .as.integer = (int64_t)number};
    baton_value times = {.kind = BATON_KIND_INT,
                         .as.integer = times_run(self, session, number) + 1};
    assert_int_equal(times.as.integer, 1);
    assert_ok(
        baton_map_set(baton_session_world(session), BATON_SHARED, self->ledger, &key, &times, 1));
    if (strcmp(event->text, "haggle") == 0) {
        assert_ok(baton_refuse(session, "no haggling"));
    } else {
        assert_ok(baton_reply(session, &number, sizeof number));
    }
}

static void replace_crate(market *self, baton_world *world) {
    if (self->crate_count == MARKET_MAX_ORDERS) return;
    if (baton_count(world, self->crate) >= 4)
        assert_ok(baton_despawn(world, baton_next(world, self->crate, 0)));
    int64_t serial = (int64_t)self->crate_count++;
    assert_ok(baton_spawn(world, self->crate, 0, &self->crates[serial]));
    assert_ok(baton_set_int(world, self->crates[serial], self->crate_serial, serial));
    assert_ok(baton_set_int(world, self->crates[serial], self->crate_trap, -serial));
}

static void tick(market *self, baton_session *session, uint64_t number) {
    baton_world *world = baton_session_world(session);
    baton_entity own = number % 8 == 0 ? avatar_of(self, session, baton_me(session)) : 0;
    if (own && baton_me(session))
        assert_ok(baton_set_int(world, own, self->avatar_gaze, (int64_t)number));
    if (!baton_is_host(session)) return;

    baton_entity cart = baton_next(world, self->cart, 0);
    int64_t position;
    assert_ok(baton_get_int(world, cart, self->cart_position, &position));
    assert_ok(baton_set_int(world, cart, self->cart_position, position + 1));
    if (baton_random_below(&self->random, 10) == 0) replace_crate(self, world);
    assert_ok(baton_set_int(world, BATON_SHARED, self->shadow, position + 1));
}

void market_play(market *self, baton_session *session, const baton_event *event) {
    baton_world *world = baton_session_world(session);
    if (event->kind == BATON_EVENT_CREATED) assert_ok(baton_spawn(world, self->cart, 0, NULL));
    if (event->kind == BATON_EVENT_REQUEST) serve(self, session, event);
    if (event->kind == BATON_EVENT_TICK && !self->still) tick(self, session, event->number);
    if (event->kind == BATON_EVENT_PLAYER_JOINED && baton_is_host(session)) {
        baton_entity avatar;
        assert_int_equal(avatar_of(self, session, event->player), 0);
        assert_ok(baton_spawn(world, self->avatar, event->player, &avatar));
        assert_ok(baton_set_int(world, avatar, self->avatar_purse, 100));
    }
}
