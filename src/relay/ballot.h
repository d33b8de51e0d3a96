/* A voter's half of an election: what it has promised, and how it answers a candidate. */
#ifndef BT_RELAY_BALLOT_H
#define BT_RELAY_BALLOT_H

#include "relay/line.h"

/* A candidate's question. One that is not binding only asks whether it would win. */
typedef struct bt_ask {
    bool binding;
    uint64_t round;
    uint64_t ticket, side; /* These three are the candidate's. */
    bt_revision revision;
} bt_ask;

typedef enum bt_verdict {
    BT_VERDICT_GRANTED,
    BT_VERDICT_HOST_ALIVE,
    BT_VERDICT_PROMISED, /* That round is taken. */
    BT_VERDICT_STALE,    /* The candidate's line is older, and the newer follows. */
    BT_VERDICT_BEHIND,   /* The voter needs to see the candidate's line first. */
    BT_VERDICT_NONE      /* Not a question for this voter; no answer is sent. */
} bt_verdict;

typedef struct bt_vote {
    bool binding;
    uint64_t round; /* As asked. */
    uint64_t ticket;
    bt_verdict verdict;
    uint64_t promised_round;
    bt_signature signature; /* Only on a binding vote that is granted. */
} bt_vote;

typedef struct bt_ballot {
    uint64_t promised_round;
    bt_key voted_for;
    uint64_t committed_until_us; /* Until then, the last candidate is given time to win. */
} bt_ballot;

/* Where the voter stands when it is asked. */
typedef struct bt_voter_view {
    const bt_line *line;
    bool host_lost;
    uint64_t now_us, patience_us;
} bt_voter_view;

bt_verdict bt_ballot_answer(bt_ballot *ballot, const bt_voter_view *view, const bt_key *candidate,
                            const bt_ask *ask);
/* The vote that carries `verdict`, signed if that grants a binding question. */
bt_vote bt_ballot_cast(const bt_ballot *ballot, const bt_line *line, const bt_identity *voter,
                       const bt_key *candidate, const bt_ask *ask, bt_verdict verdict);

/* After voting, a member acknowledges nothing from an older round. */
static inline bool bt_ballot_may_acknowledge(const bt_ballot *ballot, const bt_line *line) {
    return ballot->promised_round <= line->revision.round;
}

void bt_write_ask(bt_writer *writer, const bt_ask *ask);
bt_ask bt_read_ask(bt_reader *reader);
void bt_write_vote(bt_writer *writer, const bt_vote *vote);
bt_vote bt_read_vote(bt_reader *reader);

#endif
