/* The line: who hosts, who inherits and who votes, signed by the host. */
#ifndef BT_RELAY_LINE_H
#define BT_RELAY_LINE_H

#include "base/reader.h"
#include "base/writer.h"
#include "link/identity.h"

#include <baton/session.h>

enum {
    BT_MAX_VOTERS = 7,
    BT_WITNESS_RANK = BT_MAX_VOTERS,
    BT_RANKS,
    BT_UNRANKED = BT_RANKS /* The rank of whoever is not in the line. */
};

typedef struct bt_voter {
    bt_key key;
    /* Drawn by a process when it joins a side. A vote and an heirship belong to the ticket, so a
     * member that restarts or changes sides has neither until it is put in the line again. */
    uint64_t ticket;
    baton_player player;
    baton_address address; /* As the host sees it; none for the host itself. */
} bt_voter;

/* Orders the lines of one side. */
typedef struct bt_revision {
    uint64_t round; /* Of the election that the host won. */
    uint64_t count; /* From 1 in each round. */
} bt_revision;

typedef struct bt_line {
    uint64_t session_id;
    /* A side is a party that holds its own elections. Going adrift starts a new side, and settling
     * makes that side a lineage. */
    uint64_t side, lineage;
    bt_revision revision;
    uint64_t epoch; /* The round of the last election that was not adrift. */
    uint64_t term;
    size_t voter_count, heir_count;
    bt_voter voters[BT_MAX_VOTERS]; /* By rank: the host, the heirs in order, then the rest. */
    /* A relay that votes too, to break ties. It draws this key for one lobby and one side, so the
     * key serves as its ticket. */
    bool witnessed;
    bt_key witness;
    bt_signature signature;
} bt_line;

static inline bool bt_line_is_adrift(const bt_line *line) {
    return line->side != line->lineage;
}

static inline const bt_key *bt_line_host(const bt_line *line) {
    return &line->voters[0].key;
}

static inline bool bt_line_is_heir(const bt_line *line, size_t rank) {
    return rank >= 1 && rank <= line->heir_count;
}

/* Whether the voter of this rank has everything confirmed: the host or an heir. */
static inline bool bt_line_holds_world(const bt_line *line, size_t rank) {
    return rank <= line->heir_count;
}

static inline bool bt_line_has_witness(const bt_line *line, const bt_key *key) {
    return line->witnessed && bt_key_equal(&line->witness, key);
}

/* A bit for each rank that votes, the witness's included. */
static inline unsigned bt_line_ranks(const bt_line *line) {
    return ((1U << line->voter_count) - 1) | (unsigned)line->witnessed << BT_WITNESS_RANK;
}

/* Negative, zero or positive as `a` is older than, the same as or newer than `b`. */
int bt_revision_compare(bt_revision a, bt_revision b);
size_t bt_line_rank_of_key(const bt_line *line, const bt_key *key);
size_t bt_line_rank_of(const bt_line *line, const bt_key *key, uint64_t ticket);
/* `ranks` has a bit for each voter, and for the witness. */
bool bt_line_is_majority(const bt_line *line, unsigned ranks);

/* Those of higher rank move up, or down, to close the gap or make room. */
void bt_line_remove(bt_line *line, size_t rank);
void bt_line_add_heir(bt_line *line, size_t rank, const bt_voter *heir);
void bt_line_add_voter(bt_line *line, const bt_voter *voter);
/* NULL for none. */
void bt_line_set_witness(bt_line *line, const bt_key *key);

void bt_line_sign(bt_line *line, const bt_identity *host);
bool bt_line_is_signed(const bt_line *line);

void bt_write_revision(bt_writer *writer, bt_revision revision);
bt_revision bt_read_revision(bt_reader *reader);
void bt_write_line(bt_writer *writer, const bt_line *line);
/* Checks the line's form, not its signature. */
void bt_read_line(bt_reader *reader, bt_line *line);

#endif
