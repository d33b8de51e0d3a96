/* The files that a running relay follows: its own key, and the game keys. */
#ifndef BT_CLI_RELAY_FILES_H
#define BT_CLI_RELAY_FILES_H

#include <baton/relay.h>

/* Enough of a file's status to tell that it has changed. All zero if there is no file. */
typedef struct bt_file_stamp {
    int64_t device, inode, bytes, changed_s, changed_ns;
} bt_file_stamp;

typedef struct bt_followed_file {
    const char *path; /* NULL if there is none to follow. */
    bt_file_stamp read, seen;
} bt_followed_file;

/* Call it before the file is first read. */
bt_followed_file bt_follow_file(const char *path);

/* Says why before it returns false. */
bool bt_relay_load_game_keys(baton_relay *relay, const char *path);
/* Takes up whichever has changed, and has then been left alone since the last call. A change that
 * is broken earns one line in the log, and has no other effect. */
void bt_relay_follow_files(baton_relay *relay, bt_followed_file *key, bt_followed_file *game_keys);

#endif
