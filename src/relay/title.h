/* A title: a relay's word that a code is a session's. Every member is given it, and shows it when
 * it comes back, so that a relay can restart with nothing but its key. */
#ifndef BT_RELAY_TITLE_H
#define BT_RELAY_TITLE_H

#include "link/identity.h"
#include "relay/code.h"

enum {
    BT_SEAL_BYTES = 16
};

/* Whatever a member does not know yet is zero. */
typedef struct bt_title {
    bt_code code;
    bt_key session_key; /* The session's first. */
    uint64_t session_id;
    uint8_t seal[BT_SEAL_BYTES];
} bt_title;

void bt_title_seal(bt_title *title, const bt_identity *relay);
bool bt_title_is_sealed_by(const bt_title *title, const bt_identity *relay);

void bt_write_title(bt_writer *writer, const bt_title *title);
void bt_read_title(bt_reader *reader, bt_title *title);

#endif
