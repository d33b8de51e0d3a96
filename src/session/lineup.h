/* The host's half of the line: it picks heirs and voters, changes the line one step at a time, and
 * so decides which ticks are confirmed. It sends nothing itself. */
#ifndef BT_SESSION_LINEUP_H
#define BT_SESSION_LINEUP_H

#include "relay/line.h"
#include "session/goodbyes.h"
#include "session/rules.h"

enum {
    /* A member whose mirror lags gets this many at once, and a standby with them loses its place at
     * the front. */
    BT_UNSTEADY_LAPSES = 8
};

/* What the host knows of one member, as far as the line goes. */
typedef struct bt_elector {
    bt_voter voter;
    bool may_vote, may_inherit;
    bool preferred;  /* It displaces an heir that is not: a standby, or a chosen successor. */
    uint64_t lapses; /* How often it has fallen silent: steady members inherit first. */

    uint64_t heard_us;     /* Its last acknowledgement. */
    uint64_t line_count;   /* Of the newest line that it has acknowledged in this round. */
    uint64_t mirror_tick;  /* The newest tick that its mirror has, or 0. */
    uint64_t caught_up_us; /* When its mirror was last close behind the host. */

    uint64_t nominated_us;
    bool mirrored; /* Set by the lineup: it is to be sent a mirror. */
    bool on_trial; /* Confirmation waits for it already, so that it can catch up. */
} bt_elector;

/* The same, of the relay's witness. */
typedef struct bt_witness_elector {
    bt_key key;
    uint64_t heard_us, line_count;
} bt_witness_elector;

typedef struct bt_electorate {
    bt_elector *const *electors; /* Everyone but the host. */
    size_t count;
    const bt_goodbyes *goodbyes;
    const bt_rules *rules;
    uint64_t now_us;
    uint64_t tick;       /* The newest that has ended. */
    bool host_has_voted; /* For someone else, or for itself in a round that it has not won. */
} bt_electorate;

typedef struct bt_lineup {
    bt_line agreed;  /* The newest line that a majority has acknowledged. */
    bool has_agreed; /* False until one has in this round; `agreed` is then the round's first. */
    bool has_every_heir; /* Whoever could be elected in this host's place is one of its members. */
    uint64_t confirmed_tick;
    uint64_t majority_heard_us;
    bt_witness_elector witness;
} bt_lineup;

/* Starts a round with its first line. What was confirmed stays so. */
void bt_lineup_begin(bt_lineup *lineup, const bt_line *first, uint64_t now_us);
/* Counts the acknowledgements of `line`, the newest, and advances the confirmed tick. */
void bt_lineup_tally(bt_lineup *lineup, const bt_line *line, const bt_electorate *electorate);
/* Picks who is mirrored, and, if `line` is agreed and needs a change, makes it and returns true.
 * The caller then numbers, signs and sends it. */
bool bt_lineup_revise(const bt_lineup *lineup, bt_line *line, const bt_electorate *electorate);

/* A bit for each rank in `line` that was heard from in the last `within_us`. */
unsigned bt_lineup_heard(const bt_lineup *lineup, const bt_line *line,
                         const bt_electorate *electorate, uint64_t within_us);

static inline bool bt_lineup_is_current(const bt_lineup *lineup, const bt_line *line) {
    return lineup->has_agreed && lineup->agreed.revision.count == line->revision.count;
}

/* With no heirs in either line no one else can be elected, so the host needs no majority. */
static inline bool bt_lineup_needs_majority(const bt_lineup *lineup, const bt_line *line) {
    return !lineup->has_agreed || lineup->agreed.heir_count > 0 || line->heir_count > 0;
}

/* As bt_lineup_needs_majority, but heirs that have resigned do not count. A host that is leaving
 * has no time to take them out of the line. */
bool bt_lineup_may_be_succeeded(const bt_lineup *lineup, const bt_line *line,
                                const bt_goodbyes *goodbyes);

/* The member that holds this place in a line, or NULL if it has gone. */
bt_elector *bt_electorate_find(const bt_electorate *electorate, const bt_voter *voter);

#endif
