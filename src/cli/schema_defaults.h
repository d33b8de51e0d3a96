/* A field's default, as JSON. */
#ifndef BT_CLI_SCHEMA_DEFAULTS_H
#define BT_CLI_SCHEMA_DEFAULTS_H

#include <baton/world.h>

#include <jansson.h>

json_t *bt_json_of_value(const baton_field_config *field, const baton_value *value);
/* What a list or map of `fresh`, which has just been spawned, holds. */
json_t *bt_json_of_elements(const baton_schema *schema, const baton_world *world,
                            baton_entity fresh, baton_field id);

#endif
