/* The options of `run` and `serve` that say who may join, and who this player is. */
#ifndef BT_CLI_DOOR_OPTIONS_H
#define BT_CLI_DOOR_OPTIONS_H

#include "cli/flags.h"
#include "cli/lines.h"

#include <baton/door.h>

/* As given; each may be NULL. */
typedef struct bt_door_options {
    const char *password, *claim;
    const char *issuers, *audiences; /* With commas between. */
    const char *allow, *deny;        /* Paths. */
    bool require_identity;
} bt_door_options;

enum {
    BT_DOOR_FLAGS = 7
};

/* Makes the table of flags that fills `options`. */
void bt_door_options_flags(bt_door_options *options, bt_flag table[BT_DOOR_FLAGS + 1]);

/* Words, and the text that they lie in. */
typedef struct bt_word_list {
    bt_lines lines;
    const char **items;
    size_t count;
} bt_word_list;

/* What the options come to. All zero is nothing. */
typedef struct bt_door_lists {
    baton_door_config config;
    bt_word_list issuers, audiences, allow, deny, claim;
} bt_door_lists;

/* Reads the files, and points `config` at `lists`. Says why before it returns false. Free the lists
 * either way. */
bool bt_door_lists_load(bt_door_lists *lists, const bt_door_options *options,
                        baton_session_config *config);
void bt_door_lists_free(bt_door_lists *lists);

#endif
