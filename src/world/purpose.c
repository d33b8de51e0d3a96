/* A viewer works out for itself what it may read and where things are, so it must be sent the
 * fields that say so; and only the host may write those that decide who is sent what. */
#include "world/purpose.h"

#include "base/error.h"

#include <string.h>

#define REFUSE(...) BT_FAIL(BATON_ERROR_SCHEMA, __VA_ARGS__)

const char *bt_purpose_of(const baton_field_config *config) {
    if (config->position) return "position";
    if (config->rotation) return "rotation";
    if (config->teleport) return "teleport";
    if (config->controller) return "controller";
    if (config->group) return "group";
    return config->parent || config->attachment ? "parent" : NULL;
}

baton_result bt_purpose_check_apart(const baton_field_config *config,
                                    const baton_field_config *other) {
    const char *purpose = bt_purpose_of(config);
    const char *others = bt_purpose_of(other);
    if (!purpose || !others || strcmp(purpose, others) != 0) return BATON_OK;
    return REFUSE("is a %s, and so is \"%s\". Keep one.", purpose, other->name);
}

baton_result bt_purpose_check(const baton_field_config *config, bool of_record) {
    bool parent = config->parent || config->attachment;
    if (config->controller && (config->writer || config->audience > BATON_AUDIENCE_OWNER)) {
        return REFUSE("is a controller, which the host and the owner must agree on. Leave its "
                      "writer as the host, and make its audience everyone or owner.");
    }
    if (!parent && !config->group) return BATON_OK;
    if (config->writer != BATON_WRITER_HOST) {
        return REFUSE("is a %s, which decides who is sent what. Leave its writer as the host.",
                      bt_purpose_of(config));
    }
    if (parent && of_record) return REFUSE("is a parent, but a record has none. Use an entity.");
    if (config->audience == BATON_AUDIENCE_EVERYONE) return BATON_OK;
    if (parent) return REFUSE("is a parent, which everyone needs. Leave its audience as that.");
    if (config->audience != BATON_AUDIENCE_GROUP) {
        return REFUSE("is a group, which its members need. Make its audience everyone or group.");
    }
    if (config->default_value && config->default_value->length) {
        return REFUSE("is a group that only its members are told, so others would go by its "
                      "default. Give it none.");
    }
    return BATON_OK;
}
