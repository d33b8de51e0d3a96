/* A level's entities are dealt into bins by id. A bin has the sum of their hashes, and the sum of
 * each hash times a weight that the id gives. Where one entity of a bin differs, the second sum so
 * differs by its weight times the first, which names it. docs/protocol/world.md has the layout. */
#include "world/level_digest.h"

#include "base/error.h"
#include "base/text.h"
#include "world/checksum.h"

#include <inttypes.h>
#include <string.h>

enum {
    SHOWN_NAME_BYTES = 48
};

typedef struct bin {
    uint32_t sum, weighted;
} bin;

typedef struct entry {
    char name[BATON_MAX_AUTHORED_NAME_BYTES + 1];
    uint64_t count; /* 0 past the last. */
    uint64_t hash;
    bin bins[BT_DIGEST_BINS];
} entry;

static uint64_t hash_of(const bt_levels *levels, const bt_authored *listing) {
    const bt_row *pattern = bt_world_row(levels->patterns, listing->id);
    return bt_row_checksum(listing->avatar, pattern, pattern->type->all_fields);
}

static uint32_t weight_of(const bt_authored *listing) {
    return (uint32_t)(listing->id / BT_DIGEST_BINS);
}

baton_result bt_digest_build(bt_levels *levels) {
    const bt_authored *listings = levels->catalogue.listings.items;
    for (size_t at = 0, end = levels->catalogue.listings.count; at < end;) {
        size_t first = at;
        uint64_t sum = 0;
        bin bins[BT_DIGEST_BINS] = {0};
        for (; at < end && strcmp(listings[at].level, listings[first].level) == 0; at++) {
            uint64_t hash = hash_of(levels, &listings[at]);
            sum += hash;
            bin *its = &bins[listings[at].id % BT_DIGEST_BINS];
            its->sum += (uint32_t)hash;
            its->weighted += (uint32_t)hash * weight_of(&listings[at]);
        }
        bt_write_text(&levels->digest, listings[first].level);
        bt_write_varint(&levels->digest, at - first);
        bt_write_u64(&levels->digest, sum);
        for (size_t i = 0; i < BT_DIGEST_BINS; i++) {
            bt_write_u64(&levels->digest, (uint64_t)bins[i].weighted << 32 | bins[i].sum);
        }
    }
    return levels->digest.failed ? BATON_ERROR_MEMORY : BATON_OK;
}

static entry read_entry(bt_reader *reader) {
    entry read = {0};
    if (reader->left == 0) return read;
    bt_read_text(reader, read.name, sizeof read.name);
    read.count = bt_read_at_most(reader, UINT32_MAX);
    read.hash = bt_read_u64(reader);
    for (size_t i = 0; i < BT_DIGEST_BINS; i++) {
        uint64_t both = bt_read_u64(reader);
        read.bins[i] = (bin){(uint32_t)both, (uint32_t)(both >> 32)};
    }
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

/* One of our entities that is alone in its bin in differing from theirs, or NULL. */
static const bt_authored *find_culprit(const bt_levels *levels, const entry *ours,
                                       const entry *theirs, bool *missing) {
    for (size_t i = 0; i < levels->catalogue.listings.count; i++) {
        const bt_authored *listing = &levels->catalogue.listings.items[i];
        size_t at = listing->id % BT_DIGEST_BINS;
        uint32_t change = ours->bins[at].sum - theirs->bins[at].sum;
        uint32_t weighted = ours->bins[at].weighted - theirs->bins[at].weighted;
        if (change == 0 || weighted != change * weight_of(listing) ||
            strcmp(listing->level, ours->name) != 0) {
            continue;
        }
        *missing = change == (uint32_t)hash_of(levels, listing);
        return listing;
    }
    return NULL;
}

static baton_result tell_different(const bt_levels *levels, const entry *ours, const entry *theirs,
                                   const char *our_name, const char *their_name) {
    char name[SHOWN_NAME_BYTES];
    bt_copy_printable(name, sizeof name, ours->name, strlen(ours->name));
    bool missing;
    const bt_authored *culprit = find_culprit(levels, ours, theirs, &missing);
    if (culprit) {
        char key[SHOWN_NAME_BYTES];
        bt_copy_printable(key, sizeof key, culprit->key, strlen(culprit->key));
        return BT_FAIL(BATON_ERROR_SCHEMA,
                       "level \"%s\" has %s\"%s\" for %s%s for %s. Use the same build for both.",
                       name, missing ? "" : "another ", key, our_name,
                       missing ? ", but not" : " than", their_name);
    }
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

baton_result bt_digest_compare(const bt_levels *ours, bt_span theirs, const char *our_name,
                               const char *their_name) {
    bt_reader our_reader = bt_reader_over(ours->digest.data, ours->digest.length);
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
            return tell_different(ours, &our, &their, our_name, their_name);
        }
    }
}
