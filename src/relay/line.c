/* A line's edits, its signature and its form on the wire. */
#include "relay/line.h"

#include "base/address.h"
#include "base/error.h"

#include <string.h>

enum {
    MAX_BODY_BYTES = 104 + BT_MAX_VOTERS * 72
};

static const char purpose[] = "baton line";

int bt_revision_compare(bt_revision a, bt_revision b) {
    if (a.round != b.round) return a.round < b.round ? -1 : 1;
    return (a.count > b.count) - (a.count < b.count);
}

size_t bt_line_rank_of_key(const bt_line *line, const bt_key *key) {
    for (size_t rank = 0; rank < line->voter_count; rank++) {
        if (bt_key_equal(&line->voters[rank].key, key)) return rank;
    }
    return BT_UNRANKED;
}

size_t bt_line_rank_of(const bt_line *line, const bt_key *key, uint64_t ticket) {
    for (size_t rank = 0; rank < line->voter_count; rank++) {
        const bt_voter *voter = &line->voters[rank];
        if (voter->ticket == ticket && bt_key_equal(&voter->key, key)) return rank;
    }
    return BT_UNRANKED;
}

bool bt_line_is_majority(const bt_line *line, unsigned ranks) {
    size_t count = 0;
    for (ranks &= bt_line_ranks(line); ranks; ranks >>= 1) count += ranks & 1;
    return 2 * count > line->voter_count + line->witnessed;
}

void bt_line_remove(bt_line *line, size_t rank) {
    BT_ASSERT(rank < line->voter_count);
    if (bt_line_is_heir(line, rank)) line->heir_count--;
    line->voter_count--;
    memmove(line->voters + rank, line->voters + rank + 1,
            (line->voter_count - rank) * sizeof(bt_voter));
}

static void insert(bt_line *line, size_t rank, const bt_voter *voter) {
    BT_ASSERT(rank <= line->voter_count && line->voter_count < BT_MAX_VOTERS);
    memmove(line->voters + rank + 1, line->voters + rank,
            (line->voter_count - rank) * sizeof(bt_voter));
    line->voters[rank] = *voter;
    line->voter_count++;
}

void bt_line_add_heir(bt_line *line, size_t rank, const bt_voter *heir) {
    BT_ASSERT(line->heir_count < BATON_MAX_HEIRS);
    insert(line, rank, heir);
    line->heir_count++;
}

void bt_line_add_voter(bt_line *line, const bt_voter *voter) {
    insert(line, line->voter_count, voter);
}

void bt_line_set_witness(bt_line *line, const bt_key *key) {
    line->witnessed = key != NULL;
    line->witness = key ? *key : (bt_key){0};
}

void bt_write_revision(bt_writer *writer, bt_revision revision) {
    bt_write_varint(writer, revision.round);
    bt_write_varint(writer, revision.count);
}

bt_revision bt_read_revision(bt_reader *reader) {
    bt_revision revision;
    revision.round = bt_read_at_most(reader, INT64_MAX);
    revision.count = bt_read_at_most(reader, INT64_MAX);
    return revision;
}

static void write_body(bt_writer *writer, const bt_line *line) {
    bt_write_u64(writer, line->session_id);
    bt_write_u64(writer, line->side);
    bt_write_u64(writer, line->lineage);
    bt_write_revision(writer, line->revision);
    bt_write_varint(writer, line->epoch);
    bt_write_u64(writer, line->term);
    bt_write_varint(writer, line->voter_count);
    bt_write_varint(writer, line->heir_count);
    for (const bt_voter *voter = line->voters; voter < line->voters + line->voter_count; voter++) {
        bt_write_bytes(writer, &voter->key, sizeof voter->key);
        bt_write_u64(writer, voter->ticket);
        bt_write_varint(writer, voter->player);
        bt_write_address(writer, &voter->address);
    }
    bt_write_u8(writer, line->witnessed);
    if (line->witnessed) bt_write_bytes(writer, &line->witness, sizeof line->witness);
}

static size_t body_of(const bt_line *line, uint8_t body[MAX_BODY_BYTES]) {
    bt_writer writer = bt_writer_over(body, MAX_BODY_BYTES);
    write_body(&writer, line);
    BT_ASSERT(!writer.failed);
    return writer.length;
}

void bt_line_sign(bt_line *line, const bt_identity *host) {
    uint8_t body[MAX_BODY_BYTES];
    size_t length = body_of(line, body);
    line->signature = bt_sign(host, purpose, body, length);
}

bool bt_line_is_signed(const bt_line *line) {
    uint8_t body[MAX_BODY_BYTES];
    size_t length = body_of(line, body);
    return bt_verify(bt_line_host(line), &line->signature, purpose, body, length);
}

void bt_write_line(bt_writer *writer, const bt_line *line) {
    write_body(writer, line);
    bt_write_bytes(writer, &line->signature, sizeof line->signature);
}

void bt_read_line(bt_reader *reader, bt_line *line) {
    *line = (bt_line){0};
    line->session_id = bt_read_u64(reader);
    line->side = bt_read_u64(reader);
    line->lineage = bt_read_u64(reader);
    line->revision = bt_read_revision(reader);
    line->epoch = bt_read_at_most(reader, line->revision.round);
    line->term = bt_read_u64(reader);
    line->voter_count = (size_t)bt_read_at_most(reader, BT_MAX_VOTERS);
    line->heir_count = (size_t)bt_read_at_most(reader, BATON_MAX_HEIRS);
    if (line->heir_count >= line->voter_count || !line->session_id || !line->side ||
        !line->lineage || !line->term) {
        bt_reader_fail(reader);
    }
    for (size_t rank = 0; rank < line->voter_count; rank++) {
        bt_voter *voter = &line->voters[rank];
        bt_read_bytes(reader, &voter->key, sizeof voter->key);
        voter->ticket = bt_read_u64(reader);
        voter->player = bt_read_varint(reader);
        voter->address = bt_read_address(reader);
        if (bt_line_rank_of_key(line, &voter->key) != rank) bt_reader_fail(reader);
    }
    line->witnessed = bt_read_bool(reader);
    if (line->witnessed) bt_read_bytes(reader, &line->witness, sizeof line->witness);
    bt_read_bytes(reader, &line->signature, sizeof line->signature);
}
