/* A level's entry is its name as text, its count as a varint, and 8 bytes of hash. */
#include "world/level_digest.h"

#include "base/error.h"
#include "base/text.h"
#include "world/checksum.h"

#include <inttypes.h>
#include <string.h>

enum {
    SHOWN_NAME_BYTES = 64
};

typedef struct entry {
    char name[BATON_MAX_AUTHORED_NAME_BYTES + 1];
    uint64_t count; /* 0 past the last. */
    uint64_t hash;
} entry;

baton_result bt_digest_build(bt_levels *levels) {
    const bt_authored *listings = levels->catalogue.listings.items;
    for (size_t at = 0, end = levels->catalogue.listings.count; at < end;) {
        size_t first = at;
        uint64_t hash = 0;
        for (; at < end && strcmp(listings[at].level, listings[first].level) == 0; at++) {
            const bt_row *pattern = bt_world_row(levels->patterns, listings[at].id);
            hash = bt_row_checksum(hash + listings[at].avatar, pattern, pattern->type->all_fields);
        }
        bt_write_text(&levels->digest, listings[first].level);
        bt_write_varint(&levels->digest, at - first);
        bt_write_u64(&levels->digest, hash);
    }
    return levels->digest.failed ? BATON_ERROR_MEMORY : BATON_OK;
}

static entry read_entry(bt_reader *reader) {
    entry read = {0};
    if (reader->left == 0) return read;
    bt_read_text(reader, read.name, sizeof read.name);
    read.count = bt_read_at_most(reader, UINT32_MAX);
    read.hash = bt_read_u64(reader);
    if (read.count == 0) bt_reader_fail(reader);
    return read;
}

static baton_result tell_missing(const entry *level, const char *has, const char *lacks) {
    char name[SHOWN_NAME_BYTES];
    bt_copy_printable(name, sizeof name, level->name, strlen(level->name));
    return BT_FAIL(BATON_ERROR_SCHEMA,
                   "level \"%s\" is declared by %s, but not by %s. Use the same build for both.",
                   name, has, lacks);
}

static baton_result tell_different(const entry *ours, const entry *theirs, const char *our_name,
                                   const char *their_name) {
    char name[SHOWN_NAME_BYTES];
    bt_copy_printable(name, sizeof name, ours->name, strlen(ours->name));
    if (ours->count == theirs->count) {
        return BT_FAIL(BATON_ERROR_SCHEMA,
                       "level \"%s\" has other keys or values for %s than for %s. Use the same "
                       "build for both.",
                       name, our_name, their_name);
    }
    return BT_FAIL(BATON_ERROR_SCHEMA,
                   "level \"%s\" has %" PRIu64 " entities for %s, but %" PRIu64
                   " for %s. Use the same build for both.",
                   name, ours->count, our_name, theirs->count, their_name);
}

baton_result bt_digest_compare(bt_span ours, bt_span theirs, const char *our_name,
                               const char *their_name) {
    bt_reader our_reader = bt_reader_over(ours.data, ours.length);
    bt_reader their_reader = bt_reader_over(theirs.data, theirs.length);
    for (;;) {
        entry our = read_entry(&our_reader);
        entry their = read_entry(&their_reader);
        if (their_reader.failed) {
            return BT_FAIL(BATON_ERROR_DATA, "the schema of %s is damaged.", their_name);
        }
        if (!our.count && !their.count) return BATON_OK;
        int order = our.count && their.count ? strcmp(our.name, their.name) : our.count ? -1 : 1;
        if (order < 0) return tell_missing(&our, our_name, their_name);
        if (order > 0) return tell_missing(&their, their_name, our_name);
        if (our.count != their.count || our.hash != their.hash) {
            return tell_different(&our, &their, our_name, their_name);
        }
    }
}
