#include "demo/game.h"

#include "demo/script.h"

static baton_result add_field(baton_schema *schema, baton_type type, baton_field_config config,
                              baton_field *field) {
    config.size = sizeof config;
    return baton_schema_add_field(schema, type, &config, field);
}

baton_result game_declare(baton_schema *schema, game *rules) {
    const baton_value purse = {.kind = BATON_KIND_INT, .as.integer = STARTING_COINS};
    const baton_type_config walker = {.size = sizeof walker, .name = "walker"};
    const baton_field_config tick = {.name = "tick", .kind = BATON_KIND_INT};
    const baton_field_config coins = {
        .name = "coins", .kind = BATON_KIND_INT, .default_value = &purse};
    const baton_field_config ledger = {
        .name = "ledger", .kind = BATON_KIND_MAP, .key = BATON_KIND_INT, .of = BATON_KIND_INT};
    const baton_field_config id = {.name = "id", .kind = BATON_KIND_INT};
    const baton_field_config position = {
        .name = "position", .kind = BATON_KIND_VEC3, .precision = 0.01, .position = 1};

    TRY(add_field(schema, BATON_TYPE_SHARED, tick, &rules->tick));
    TRY(add_field(schema, BATON_TYPE_PLAYER, coins, &rules->coins));
    TRY(add_field(schema, BATON_TYPE_PLAYER, ledger, &rules->ledger));
    TRY(baton_schema_add_type(schema, &walker, &rules->walker));
    TRY(add_field(schema, rules->walker, id, &rules->id));
    return add_field(schema, rules->walker, position, &rules->position);
}
