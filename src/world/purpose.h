/* The rules for a field that is marked as its entity's position, rotation, group or parent. */
#ifndef BT_WORLD_PURPOSE_H
#define BT_WORLD_PURPOSE_H

#include <baton/schema.h>

/* The name of its mark, or NULL for none. */
const char *bt_purpose_of(const baton_field_config *config);

/* Both leave an error text that lacks its subject. Errors: SCHEMA. */
baton_result bt_purpose_check(const baton_field_config *config, bool of_record);
/* `other` is an earlier field of the same type. */
baton_result bt_purpose_check_apart(const baton_field_config *config,
                                    const baton_field_config *other);

#endif
