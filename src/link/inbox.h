/* The receiving half of a reliable stream: segments in any order go in, and messages come out.
 * Memory follows the bytes that have come, never a length that the peer has only announced. */
#ifndef BT_LINK_INBOX_H
#define BT_LINK_INBOX_H

#include "link/frame.h"
#include "link/tape.h"

typedef struct bt_inbox {
    bt_tape bytes;  /* In order, and not yet taken. */
    bt_tape places; /* By number, from the first missing segment: where in `early` each one is. */
    bt_tape early;  /* Segments that came before their turn, in the order that they came. */
} bt_inbox;

typedef enum bt_inbox_outcome {
    BT_INBOX_MESSAGE,
    BT_INBOX_WAITING,
    BT_INBOX_TOO_LONG,
    BT_INBOX_MALFORMED
} bt_inbox_outcome;

void bt_inbox_start(bt_inbox *inbox, uint64_t first_number);
void bt_inbox_free(const baton_allocator *allocator, bt_inbox *inbox);
void bt_inbox_trim(const baton_allocator *allocator, bt_inbox *inbox, size_t keep_bytes);

/* A repeated segment does no harm. `early` grows by at most `room_bytes`; the segment whose turn it
 * is needs none. Errors: DATA (it is past the window), LIMIT and MEMORY (it must come again). */
baton_result bt_inbox_put(const baton_allocator *allocator, bt_inbox *inbox, const bt_frame *frame,
                          size_t room_bytes);
/* Takes the next message, if it ends by position `end` of `bytes`. It lives until the next put or
 * trim. One that is too long is reported as soon as its length is known. */
bt_inbox_outcome bt_inbox_take(bt_inbox *inbox, uint64_t end, size_t most_bytes, bt_span *message);

#endif
