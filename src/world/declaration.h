/* The declaration of one field or member: its config, checked, completed and copied. */
#ifndef BT_WORLD_DECLARATION_H
#define BT_WORLD_DECLARATION_H

#include "base/writer.h"
#include "world/shape.h"

/* One block of memory, into which the config's and the shape's pointers lead. */
typedef struct bt_declaration {
    baton_field_config config;
    bt_shape shape;
    baton_value default_value;
    char name[BATON_MAX_NAME_BYTES + 1];
    bt_writer preset; /* A container's default elements, in a block of their own. */
    baton_type type;
    uint32_t member_count;
    struct bt_declaration *members[BATON_MAX_ELEMENT_MEMBERS];
} bt_declaration;

/* Like the next, this leaves an error text that lacks its subject. Errors: SCHEMA. */
baton_result bt_name_check(const char *name);
/* Looks at everything but the name. Errors: SCHEMA, LIMIT, MEMORY. */
baton_result bt_declaration_create(const baton_allocator *allocator, baton_field_config config,
                                   bt_declaration **declaration);
/* With its members. NULL is ignored. */
void bt_declaration_destroy(const baton_allocator *allocator, bt_declaration *declaration);

/* Rounded, since machines that are never sent it must read the same as the host. */
void bt_default_cell(const bt_declaration *declaration, bt_word *cell);
/* Of a map's keys. */
bt_shape bt_key_shape(const bt_declaration *map);

#endif
