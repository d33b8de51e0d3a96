/* One with a key is a map. The tilde sorts after any name of the game's. */
#include "world/own_fields.h"

#include "base/error.h"
#include "world/schema.h"

#include <baton/audience.h>

static const struct {
    baton_type type;
    baton_field_config config;
} own_fields[BT_OWN_FIELDS] = {
    [BT_OWN_PINS] = {BATON_TYPE_PLAYER,
                     {.name = "~pins",
                      .audience = BATON_AUDIENCE_HOST,
                      .lifetime = BATON_LIFETIME_PERMANENT,
                      .key = BATON_KIND_ENTITY,
                      .of = BATON_KIND_BOOL,
                      .capacity = BATON_MAX_PINS}},
    [BT_OWN_GROUPS] = {BATON_TYPE_PLAYER,
                       {.name = "~groups",
                        .audience = BATON_AUDIENCE_OWNER,
                        .lifetime = BATON_LIFETIME_PERMANENT,
                        .key = BATON_KIND_STRING,
                        .of = BATON_KIND_BOOL,
                        .capacity = BATON_MAX_GROUPS}},
    [BT_OWN_VIEWPOINTS] = {BATON_TYPE_PLAYER,
                           {.name = "~viewpoints",
                            .kind = BATON_KIND_BYTES,
                            .audience = BATON_AUDIENCE_HOST,
                            .lifetime = BATON_LIFETIME_SCENE}},
    [BT_OWN_HOLDER] = {BATON_TYPE_PLAYER,
                       {.name = "~holder",
                        .kind = BATON_KIND_STRING,
                        .audience = BATON_AUDIENCE_HOST,
                        .lifetime = BATON_LIFETIME_PERMANENT}},
    [BT_OWN_COHORTS] = {BATON_TYPE_SHARED,
                        {.name = "~cohorts",
                         .lifetime = BATON_LIFETIME_PERMANENT,
                         .key = BATON_KIND_INT,
                         .of = BATON_KIND_INT,
                         .capacity = BATON_MAX_LEVELS * BATON_LIFETIME_PERMANENT}},
};

static baton_result declare_last_inputs(baton_schema *schema) {
    static const baton_field_config last_input = {.name = "~input",
                                                  .kind = BATON_KIND_INT,
                                                  .audience = BATON_AUDIENCE_OWNER,
                                                  .lifetime = BATON_LIFETIME_SCENE};
    for (baton_type type = 1; type <= schema->types.count; type++) {
        if (bt_schema_type(schema, type)->config.mode != BATON_MODE_PREDICTED) continue;
        BT_TRY(bt_schema_append_field(schema, type, &last_input));
    }
    return BATON_OK;
}

baton_result bt_declare_own_fields(baton_schema *schema) {
    BT_TRY(declare_last_inputs(schema));
    for (size_t i = 0; i < BT_OWN_FIELDS; i++) {
        baton_field_config config = own_fields[i].config;
        if (config.key) config.kind = BATON_KIND_MAP;
        config.max_bytes = BATON_MAX_CEILING_BYTES;
        BT_TRY(bt_schema_append_field(schema, own_fields[i].type, &config));
    }
    return BATON_OK;
}
