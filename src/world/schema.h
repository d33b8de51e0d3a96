/* A schema as it was declared. layout.h has the form that a world works from. */
#ifndef BT_WORLD_SCHEMA_H
#define BT_WORLD_SCHEMA_H

#include "base/memory.h"
#include "world/catalogue.h"
#include "world/declaration.h"

typedef struct bt_type_declaration {
    baton_type_config config;
    char name[BATON_MAX_NAME_BYTES + 1];
    bool own;
    uint32_t field_count;
    baton_field fields[BATON_MAX_FIELDS];
    /* Of a type of parts. The bytes are the assembly room's, and hold no pointer. */
    bt_writer parts;
    uint64_t structure; /* A bit for each of `fields` that says how parts are joined. */
} bt_type_declaration;

struct baton_schema {
    baton_allocator allocator;
    BT_ARRAY(void *) types, fields;           /* Their declarations, by id less 1. */
    bt_catalogue catalogue;                   /* Of its levels' entities, in order, */
    bt_writer patterns;                       /* and an encoded world of them. */
    bt_declaration *inputs[BATON_MAX_FIELDS]; /* By id less 1. */
    uint8_t input_at_rank[BATON_MAX_FIELDS];
    uint32_t input_count;
};

/* NULL, with an error text, for no schema or no such id. */
bt_type_declaration *bt_schema_type(const baton_schema *schema, baton_type type);
bt_declaration *bt_schema_field(const baton_schema *schema, baton_field field);

/* As bt_schema_clone, without the levels. */
baton_result bt_schema_clone_declarations(const baton_schema *schema,
                                          const baton_allocator *allocator, baton_schema **clone);
/* A schema whose only field, with the id 1, is a copy of this one. Errors: MEMORY. */
baton_result bt_schema_of_field(const baton_schema *schema, baton_field field,
                                baton_schema **alone);

/* With no check of its name, or against the type's other fields. The error text lacks its subject.
 * Errors: SCHEMA, LIMIT, MEMORY. */
baton_result bt_schema_append_field(baton_schema *schema, baton_type type,
                                    const baton_field_config *config);

/* Takes back the fields that were added after the first `count`. */
void bt_schema_truncate_fields(baton_schema *schema, size_t count);

/* As bt_schema_append_field, for a field of the input. */
baton_result bt_schema_append_input(baton_schema *schema, const baton_field_config *config);

/* 0 for no such name. */
baton_type bt_schema_type_named(const baton_schema *schema, const char *name);
baton_field bt_schema_field_named(const baton_schema *schema, const bt_type_declaration *type,
                                  const char *name);

#endif
