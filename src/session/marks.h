/* Request marks: that a member's request ran, and its reply until the member has it. They are
 * written in the same tick as the request's effect, so an heir has both or neither. */
#ifndef BT_SESSION_MARKS_H
#define BT_SESSION_MARKS_H

#include "base/reader.h"
#include "session/books.h"

typedef struct bt_mark {
    bool failed;
    bt_span reply; /* Or the reason for the failure. It lives until the world next changes. */
    bool commits;  /* The reply waits for the disk too. */
} bt_mark;

/* Gives the marks to `process`, if they are another's. Whether its requests up to `last_sent` ran
 * is then unknown, so they count as run, with no reply. */
void bt_marks_claim(const bt_books *books, baton_entity marks, uint64_t process,
                    uint64_t last_sent);
baton_result bt_marks_write(const bt_books *books, baton_entity marks, uint64_t sequence,
                            const bt_mark *mark);
bool bt_marks_find(const bt_books *books, baton_entity marks, uint64_t sequence, bt_mark *mark);
/* Forgets the replies up to `sequence`, and returns how many bytes they held. */
size_t bt_marks_forget(const bt_books *books, baton_entity marks, uint64_t sequence);
/* What a stored reply counts for against a member's limit. */
size_t bt_mark_bytes(const bt_mark *mark);
size_t bt_marks_bytes(const bt_books *books, baton_entity marks);

#endif
