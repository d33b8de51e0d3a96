/* The report of `baton check`. docs/command.md gives its form. The caller owns what is returned. */
#ifndef BT_CLI_SCHEMA_REPORT_H
#define BT_CLI_SCHEMA_REPORT_H

#include <baton/session.h>

#include <jansson.h>

/* All of it but "warnings". */
json_t *bt_schema_report(const baton_session_config *settings);
/* An array of sentences. */
json_t *bt_schema_warnings(const json_t *report);
/* As text, on standard output. */
void bt_schema_report_print(const json_t *report);

static inline const char *bt_json_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/* 0 if there is none. */
static inline long long bt_json_whole(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

#endif
