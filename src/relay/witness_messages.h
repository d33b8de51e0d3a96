/* What members and a lobby's witness say to one another on the control link. Each message starts
 * with its kind in one byte. docs/protocol/witness.md has the layouts. */
#ifndef BT_RELAY_WITNESS_MESSAGES_H
#define BT_RELAY_WITNESS_MESSAGES_H

#include "relay/line.h"

typedef enum bt_witness_kind {
    BT_WITNESS_FIRST_KIND = 32,
    /* To the witness. All but the last are answered with a testimony. */
    BT_WITNESS_WHO = BT_WITNESS_FIRST_KIND,
    BT_WITNESS_REPORT = 33,
    BT_WITNESS_PROOF = 34,
    BT_WITNESS_ASK = 35,
    /* From it. */
    BT_WITNESS_TESTIMONY = 48,
    BT_WITNESS_VOTE = 49
} bt_witness_kind;

/* A host's sign of life, with the session's rules about silence. */
typedef struct bt_report {
    uint64_t side, term;
    uint64_t hold_us, takeover_us, timeout_us; /* Whole milliseconds. */
} bt_report;

/* Where the witness stands. To the host that it names, this is an acknowledgement; to anyone else,
 * a sighting. */
typedef struct bt_testimony {
    bt_key witness;
    uint64_t side, lineage;
    bt_revision revision;
    uint64_t promised_round;
    bt_key host;
    bool live;
} bt_testimony;

void bt_write_report(bt_writer *writer, const bt_report *report);
bt_report bt_read_report(bt_reader *reader);
void bt_write_testimony(bt_writer *writer, const bt_testimony *testimony);
bt_testimony bt_read_testimony(bt_reader *reader);

#endif
