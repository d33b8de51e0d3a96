/* A secret key, kept in a file of one line that only its owner can read. */
#ifndef BT_CLI_KEY_FILE_H
#define BT_CLI_KEY_FILE_H

#include <baton/session.h>

enum {
    BT_KEY_PROBLEM_BYTES = 4608
};

/* Reads the key at `path`. If there is no file, one is first made with the transport's randomness.
 * A file that is there is never changed. Says why before it returns false. */
bool bt_key_file_load(const char *path, baton_transport *entropy, uint8_t key[BATON_KEY_BYTES]);
/* Only reads it, and prints nothing. */
bool bt_key_file_read(const char *path, uint8_t key[BATON_KEY_BYTES],
                      char problem[BT_KEY_PROBLEM_BYTES]);

#endif
