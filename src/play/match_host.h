/* What only the host keeps of a match. */
#ifndef BT_PLAY_MATCH_HOST_H
#define BT_PLAY_MATCH_HOST_H

#include "play/lanes.h"
#include "play/snapshot.h"

enum {
    BT_SAVED_TICKS = 128,
    BT_TICK_BITS = 10,    /* On the wire. */
    BT_TICK_WINDOW = 400, /* A member that is further behind than this starts again. */
    BT_CHECK_BITS = 4,
    BT_MAX_RUNS_BYTES = 7680 /* In one message, which the link may send in pieces. */
};

/* A member, player or not. */
typedef struct bt_match_link {
    baton_entity seat;
    baton_player player;
    uint64_t welcome; /* The bt_seating under which it was sent the state; 0 to send it again. */
    unsigned sync;    /* Counts those states. Each message names the one that it follows. */
    bool heard;       /* Since then. */
    bool is_member;
    uint64_t final, stuck_ticks;
    uint64_t
        closed_tick; /* Until this is final there, its input may be for a lane that has closed. */
    bt_outflow flows[BATON_MAX_MATCH_PLAYERS];
    uint64_t check_tick, judged_tick, agreed_tick;
    uint32_t check;
    uint64_t inquiry_us; /* When it was asked why its checksum differs; or 0. */
    uint64_t inquiry_tick;
    uint32_t disputed; /* That checksum. */
} bt_match_link;

/* It runs final ticks only, and never goes back. */
typedef struct bt_referee {
    uint64_t tick, origin;
    bt_snapshot ring[BT_SAVED_TICKS];
    uint32_t checks[1 << BT_CHECK_BITS];
    bool host_strayed;
    uint64_t host_blamed_tick;
} bt_referee;

typedef struct bt_match_host {
    uint64_t term; /* 0 on a member. */
    bool starts, ends;
    bool warned_full;
    uint64_t revision; /* The scope's, when its changes were last all accounted for. */
    bool edited;       /* The world is then `shown`: the ring's, with the next tick's edits. */
    bt_snapshot shown;
    bt_queue unconfirmed; /* Changes that an heir may lack, which no member may count on yet. */
    uint64_t last_change_tick;
    uint64_t lull_revision, lull_us; /* As last looked at; and when, with no change, one begins. */
    BT_ARRAY(bt_match_link) links;
    bt_referee referee;
} bt_match_host;

struct bt_play;
struct bt_member;

/* match_host.c */
/* Notices that this machine has become the host, or is so no more. */
void bt_match_follow_role(struct bt_play *play);
/* Turns what the game has done to the match's entities into an edit, or into the books' state. */
void bt_match_capture(struct bt_play *play);
/* The passes are over, so the edits that wait for the next tick are shown again. */
void bt_match_show_edits(struct bt_play *play);
void bt_match_end_tick(struct bt_play *play);
/* How many changes members may count on, and up to which tick those are all. */
uint64_t bt_match_confirmed_changes(struct bt_play *play, uint64_t *up_to_tick);

/* match_links.c */
bt_match_link *bt_match_link_of(const bt_match_host *host, baton_entity seat);
/* The first tick that anyone may yet need to be told of, less one. */
uint64_t bt_match_oldest_need(const struct bt_play *play);
void bt_match_send_to_members(struct bt_play *play);
/* This and the next return false if the message is malformed. */
bool bt_match_on_turns(struct bt_play *play, const struct bt_member *member, unsigned sync,
                       const bt_reader *reader);

/* referee.c */
bool bt_referee_on_evidence(struct bt_play *play, const struct bt_member *member,
                            bt_reader *reader);
/* From the final state. Errors: MEMORY. */
baton_result bt_referee_start(struct bt_play *play);
/* The world has its state after the next tick. Errors: MEMORY. */
baton_result bt_referee_note_tick(struct bt_play *play);
/* After its pass: puts this machine's own play right, if that strayed. */
void bt_referee_settle(struct bt_play *play);
/* Compares the member's checksum, and follows up one that differs. */
void bt_referee_judge(struct bt_play *play, bt_match_link *link, const struct bt_member *member);

#endif
