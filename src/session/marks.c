/* The replies are a map from sequence to mark. */
#include "session/marks.h"

#include "base/error.h"

#include <baton/containers.h>

enum {
    MARK_OVERHEAD_BYTES = 64
};

static baton_value key_of(uint64_t sequence) {
    return (baton_value){.kind = BATON_KIND_INT, .as.integer = (int64_t)sequence};
}

void bt_marks_claim(const bt_books *books, baton_entity marks, uint64_t process,
                    uint64_t last_sent) {
    if (bt_books_number(books, marks, BT_MARKS_PROCESS) == process) return;
    bt_books_set_number(books, marks, BT_MARKS_PROCESS, process);
    bt_books_set_number(books, marks, BT_MARKS_LAST_REQUEST, last_sent);
    baton_clear(books->world, marks, books->fields[BT_MARKS_REPLIES]);
}

baton_result bt_marks_write(const bt_books *books, baton_entity marks, uint64_t sequence,
                            const bt_mark *mark) {
    baton_value key = key_of(sequence);
    baton_value element[] = {{.kind = BATON_KIND_BOOL, .as.integer = mark->failed},
                             {.kind = BATON_KIND_BYTES,
                              .length = (uint32_t)mark->reply.length,
                              .as.data = mark->reply.data},
                             {.kind = BATON_KIND_BOOL, .as.integer = mark->commits}};
    BT_TRY(baton_map_set(books->world, marks, books->fields[BT_MARKS_REPLIES], &key, element, 3));
    return bt_books_set_number(books, marks, BT_MARKS_LAST_REQUEST, sequence);
}

bool bt_marks_find(const bt_books *books, baton_entity marks, uint64_t sequence, bt_mark *mark) {
    baton_value key = key_of(sequence);
    baton_value element[3];
    baton_field replies = books->fields[BT_MARKS_REPLIES];
    if (baton_map_get(books->world, marks, replies, &key, element, 3) != BATON_OK) return false;
    *mark = (bt_mark){element[0].as.integer != 0,
                      {element[1].as.data, element[1].length},
                      element[2].as.integer != 0};
    return true;
}

size_t bt_mark_bytes(const bt_mark *mark) {
    return MARK_OVERHEAD_BYTES + mark->reply.length;
}

/* Returns the sequence of the mark at `index`, or 0 past the last. */
static uint64_t mark_at(const bt_books *books, baton_entity marks, size_t index, bt_mark *mark) {
    baton_field replies = books->fields[BT_MARKS_REPLIES];
    size_t length = 0;
    baton_value key;
    baton_length(books->world, marks, replies, &length);
    if (index >= length ||
        baton_map_key_at(books->world, marks, replies, index, &key) != BATON_OK) {
        return 0;
    }
    uint64_t sequence = (uint64_t)key.as.integer;
    return bt_marks_find(books, marks, sequence, mark) ? sequence : 0;
}

size_t bt_marks_forget(const bt_books *books, baton_entity marks, uint64_t sequence) {
    size_t bytes = 0;
    bt_mark mark;
    for (uint64_t oldest; (oldest = mark_at(books, marks, 0, &mark)) && oldest <= sequence;) {
        baton_value key = key_of(oldest);
        baton_field replies = books->fields[BT_MARKS_REPLIES];
        if (baton_map_remove(books->world, marks, replies, &key) != BATON_OK) break;
        bytes += bt_mark_bytes(&mark);
    }
    return bytes;
}

size_t bt_marks_bytes(const bt_books *books, baton_entity marks) {
    size_t bytes = 0;
    bt_mark mark;
    for (size_t i = 0; mark_at(books, marks, i, &mark); i++) bytes += bt_mark_bytes(&mark);
    return bytes;
}
