/* A schema's canonical form: everything that two builds must agree on, as a flat series of
 * entries. Each type is followed by its fields, each field by its members or enum values, all in
 * the order of their ranks. Own types come last, so a game's form is the start of its session's. */
#ifndef BT_WORLD_SCHEMA_FORM_H
#define BT_WORLD_SCHEMA_FORM_H

#include "base/reader.h"
#include "base/writer.h"
#include "world/layout.h"

enum {
    BT_MAX_FORM_BYTES = 256 * 1024
};

/* Any input is described last, as a type of this name. */
#define BT_FORM_INPUT "~.input"

typedef enum bt_form_level {
    BT_LEVEL_END, /* Never written. */
    BT_LEVEL_TYPE,
    BT_LEVEL_FIELD,
    BT_LEVEL_MEMBER,
    BT_LEVEL_ENUM_VALUE
} bt_form_level;

/* The numbers are part of the protocol. */
typedef enum bt_form_property {
    BT_FORM_KIND,
    BT_FORM_AUDIENCE,
    BT_FORM_WRITER,
    BT_FORM_LIFETIME,
    BT_FORM_ON_LEAVE,
    BT_FORM_ALWAYS_RELEVANT,
    BT_FORM_POSITION,
    BT_FORM_KEY,
    BT_FORM_INT_MIN,
    BT_FORM_INT_MAX,
    BT_FORM_MIN,
    BT_FORM_MAX,
    BT_FORM_PRECISION,
    BT_FORM_BITS,
    BT_FORM_CEILING,
    BT_FORM_CAPACITY,
    BT_FORM_DEFAULT_INTEGER,
    BT_FORM_DEFAULT_X, /* And the three parts after it. */
    BT_FORM_RANGE = BT_FORM_DEFAULT_X + 4,
    BT_FORM_PRIORITY,
    BT_FORM_SEND_RATE,
    BT_FORM_ROTATION,
    BT_FORM_GROUP,
    BT_FORM_PARENT,
    BT_FORM_ATTACHMENT,
    BT_FORM_TELEPORT,
    BT_FORM_CONTROLLER,
    BT_FORM_MODE,
    BT_FORM_PROPERTIES
} bt_form_property;

typedef struct bt_form_entry {
    bt_form_level level;
    char name[BATON_MAX_NAME_BYTES + 1];
    bt_word properties[BT_FORM_PROPERTIES];
    bt_span default_text; /* Of a string or bytes, or an enum's default by name. */
} bt_form_entry;

/* Errors: SCHEMA (too large), MEMORY. */
baton_result bt_form_build(const baton_schema *schema, const bt_layout *layout, bt_writer *form,
                           size_t *game_bytes);
/* Gives BT_LEVEL_END when nothing is left, and when the reader fails. */
bt_form_entry bt_form_read(bt_reader *reader);
/* As bt_world_compare_schema. */
baton_result bt_form_compare(bt_span ours, bt_span theirs, const char *our_name,
                             const char *their_name);

#endif
