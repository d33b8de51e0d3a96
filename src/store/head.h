/* A saved world's first record: which world it is, and where this copy stands in its history.
 *
 * Confirmed ticks of one side of one session follow each other, so there (epoch, tick) orders any
 * two copies. A chapter is such a stretch. Loading a world, or going adrift, begins a new chapter,
 * which notes the place in the last one that it was played on from. */
#ifndef BT_STORE_HEAD_H
#define BT_STORE_HEAD_H

#include "base/reader.h"
#include "base/writer.h"

#include <baton/store.h>

enum {
    BT_HEAD_ID = 0,
    BT_MAX_CHAPTERS = 256 /* A copy from before the oldest counts as diverged. */
};

typedef struct bt_moment {
    uint64_t epoch, tick;
} bt_moment;

typedef struct bt_chapter {
    uint64_t side;
    bt_moment from; /* In the chapter before. */
} bt_chapter;

typedef struct bt_head {
    uint64_t world_id;
    uint32_t version;
    uint32_t sessions; /* How many have played it, the present one included. */
    uint64_t revision;
    uint64_t records; /* Besides the head. */
    uint64_t next_serial;
    uint64_t clock_us;
    uint64_t saved_unix_s;
    uint64_t lineage;
    bt_moment moment;     /* In the last chapter. */
    size_t chapter_count; /* At least 1. */
    bt_chapter chapters[BT_MAX_CHAPTERS];
} bt_head;

/* As the whole of the record BT_HEAD_ID. */
void bt_head_write(bt_writer *writer, const bt_head *head);
/* Errors: DATA, TOO_NEW. */
baton_result bt_head_read(const baton_store_record *raw, bt_head *head);
/* From an open world. Errors: the above and the provider's; NOT_FOUND if it has no records. */
baton_result bt_head_fetch(const baton_store_provider *provider, void *world, bt_head *head);

/* Whether that many records are all that there should be. Errors: DATA. */
baton_result bt_head_check_count(const bt_head *head, uint64_t records);

void bt_head_begin_chapter(bt_head *head, uint64_t side, bt_moment from);
/* What `copy` is to `other`. */
baton_copy_relation bt_head_compare(const bt_head *copy, const bt_head *other);

static inline uint64_t bt_head_side(const bt_head *head) {
    return head->chapters[head->chapter_count - 1].side;
}

#endif
