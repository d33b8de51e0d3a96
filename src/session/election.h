/* Standing for host, and answering those who stand. */
#ifndef BT_SESSION_ELECTION_H
#define BT_SESSION_ELECTION_H

#include "link/endpoint.h"
#include "relay/ballot.h"
#include "relay/deed.h"

enum {
    /* Questions and answers are unreliable and repeated, so a loss costs only this long. */
    BT_ELECTION_REPEAT_US = 30000
};

typedef enum bt_candidacy_stage {
    BT_CANDIDACY_NONE,
    BT_CANDIDACY_SOUNDING, /* Asking whether it would win, which binds no one. */
    BT_CANDIDACY_STANDING,
    BT_CANDIDACY_WON /* Its world is its mirror's, and the game is being told the difference. */
} bt_candidacy_stage;

typedef struct bt_candidacy {
    bt_candidacy_stage stage;
    bt_deed deed;
    unsigned backers; /* While sounding: a bit for each rank. */
    uint64_t highest_round;
    uint64_t ask_due_us, not_before_us;
    uint64_t host_reported_us; /* When a voter last said that a host is alive. */
    uint64_t lost_ticks;
    bool invited, former_host_left;
} bt_candidacy;

void bt_election_step(baton_session *session);
uint64_t bt_election_deadline_us(const baton_session *session);
/* Each returns false if the message is malformed. */
bool bt_election_on_ask(baton_session *session, bt_link_id link, bt_reader *reader);
bool bt_election_on_vote(baton_session *session, bt_link_id link, bt_reader *reader);
/* Counts a voter's answer. Returns whether that voter needs to be sent the proof. */
bool bt_election_count(baton_session *session, size_t rank, const bt_vote *vote);
/* A voter of the host's line has promised a later round, so the host must stand again. */
void bt_election_note_promise(baton_session *session, uint64_t round);

#endif
