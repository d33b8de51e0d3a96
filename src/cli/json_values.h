/* The fields of an exported record, from JSON. Each function returns NULL, or what is wrong, as
 * words that follow the field's name. */
#ifndef BT_CLI_JSON_VALUES_H
#define BT_CLI_JSON_VALUES_H

#include <baton/archive.h>

#include <jansson.h>

/* An id is digits in a string, or a number that no tool has had to round. */
const char *bt_json_id(const json_t *json, uint64_t *id);
/* Turns a string of hexadecimal into its bytes, where it lies. */
const char *bt_json_unhex(json_t *string);
/* The field borrows from the JSON. Free it, whatever the result. */
const char *bt_json_field(json_t *json, baton_archived_field *field);
void bt_json_field_free(const baton_archived_field *field);

#endif
