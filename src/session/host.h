/* What a machine keeps while it is the host. All of it can be rebuilt from the world, which is why
 * an heir needs nothing but its mirror. */
#ifndef BT_SESSION_HOST_H
#define BT_SESSION_HOST_H

#include "base/memory.h"
#include "base/queue.h"
#include "session/allowance.h"
#include "session/conduct.h"
#include "session/keeper.h"
#include "session/lanes.h"
#include "session/lineup.h"
#include "session/messages.h"
#include "session/press.h"

/* A machine in the session, as the host sees it. */
typedef struct bt_member {
    bt_elector elector; /* First, so that the lineup's array of electors is the array of members. */
    baton_entity seat, marks;
    baton_member_kind kind;
    uint64_t process;

    bt_link_id link; /* 0 while it has none, and for the host's own. */
    uint64_t seen_us;
    uint64_t admitted_us, admitted_tick; /* It is welcomed once that tick is confirmed. */
    uint64_t welcome;                    /* 0 until it has been. */
    bool following;                      /* It has acknowledged that welcome. */
    bool present, leaving;
    bool awaited; /* It was here before the takeover, and has not been heard from since. */

    bt_sender *view, *mirror;
    uint64_t budget_bytes_per_s; /* Its view's, at the last send. */
    size_t mirror_debt_bytes;    /* Sent unreliably, beyond what its link carries. */
    uint64_t beat_due_us, line_due_us;
    bool still; /* The last send had nothing for its view. */
    uint64_t owner_revision;
    uint64_t owner_part_revision; /* Of the newest writes that it has begun to send in parts. */
    bt_lanes lanes;
    bt_uptake uptake;

    bt_queue requests; /* Parcels that have not run. */
    bt_queue replies;  /* Of bt_due_reply. */
    uint64_t last_queued;
    size_t marked_bytes;
    bt_allowance allowance;

    uint64_t kick; /* Nonzero from baton_kick until the next poll: the kick's serial number. */
    bt_reason kick_reason;
} bt_member;

typedef struct bt_due_reply {
    uint64_t sequence, tick;
    uint32_t name; /* Its request's place among the traffic profile's, or 0. */
    bool commits;
} bt_due_reply;

/* The end of a scene or run that the game has asked for. */
typedef struct bt_boundary {
    bool new_run, travel;
    bool announced; /* The game has had BATON_EVENT_CLEARING. */
    char scene[BATON_MAX_SCENE_BYTES + 1];
} bt_boundary;

/* The request that the game is handling, and what a refusal must put back. */
typedef struct bt_handling {
    bt_member *member; /* NULL if there is none. */
    bt_queue_mark post;
    bt_boundary boundary;
    uint64_t kicks;
    bool commits; /* The game has called baton_commit_reply. */
} bt_handling;

typedef enum bt_handover_stage {
    BT_HANDOVER_NONE,
    BT_HANDOVER_PREPARING, /* Play goes on until the successor is an heir. */
    BT_HANDOVER_LAST_TICK,
    BT_HANDOVER_ABDICATED
} bt_handover_stage;

typedef struct bt_handover {
    bt_handover_stage stage;
    baton_entity seat;  /* The successor's; 0 for any heir. */
    uint64_t successor; /* Its ticket. */
    uint64_t until_us;
    uint64_t abdicated_us;
    bool reclaimed; /* The successor asked for it, and may stop asking. */
} bt_handover;

typedef struct bt_host {
    BT_ARRAY(bt_elector *) members; /* In the order of joining. */
    bt_member own;
    bt_lineup lineup;
    uint64_t began_us, start_tick;
    /* The count of the line by which this side last went adrift or settled, or 0. A reply's outcome
     * means something else after that, so a member must know of it first. */
    uint64_t standing_count;
    bool must_stand;          /* A voter has promised a later round. */
    bool kicked_needed_voter; /* Since the last agreed line. */

    bt_press *press;
    uint64_t send_credit;
    unsigned frames_put_off;
    uint64_t frames_tick; /* Of the last that were sent. */
    bt_queue post;        /* This tick's messages. */
    bt_handling handling;
    uint64_t reply_commit_tick; /* The newest tick with a reply that waits for the disk. */
    uint64_t unsaved_tick;      /* Such replies up to here have stopped waiting. */
    size_t next_to_serve; /* Of the members; SIZE_MAX to serve no one for the rest of the frame. */
    uint64_t kicks, kicks_done;
    baton_player leaver; /* Whose entities are to be released at the next poll. */

    bt_boundary boundary;
    uint64_t boundary_tick; /* Views wait until it is confirmed. */
    uint64_t timers_revision, next_timer_us;

    bt_handover handover;
    bool seeks_successor;       /* It is leaving, and has begun its one hand-over. */
    uint64_t yielding_until_us; /* It has lost a meeting, and is joining the winner. */
    uint64_t curious_until_us;  /* It has settled, and still looks for other lineages. */
} bt_host;

static inline bt_member *bt_member_at(const bt_host *host, size_t index) {
    return (bt_member *)host->members.items[index];
}

/* Takes up the role, in a world that is a host's already. Only the first step can fail (MEMORY). By
 * the second the session has its new line; `start_tick` is the last tick in the world. */
baton_result bt_host_create(baton_session *session, bt_host **host);
void bt_host_begin(baton_session *session, bt_host *host, uint64_t start_tick);
void bt_host_destroy(baton_session *session, bt_host *host);
/* Gives up the role, and leaves the world a viewer's. */
void bt_host_end(baton_session *session, bt_parting parting);

/* Ends the running tick: the boundary, the messages, and the count towards the next frames. */
void bt_host_end_tick(baton_session *session);
/* What a beat said stands on a member until the next, so a change sends one without waiting. */
void bt_host_beat_at_once(bt_host *host);
/* The newest tick that has ended. */
uint64_t bt_host_last_tick(const baton_session *session);
/* What a confirmed tick is worth: provisional, until a majority knows that the side has settled. */
baton_outcome bt_host_outcome(const baton_session *session);
/* Errors: ARGUMENT for no session, or DENIED on a machine that may not do `what`. */
baton_result bt_require_host(const baton_session *session, const char *what);
/* Whether the host has stopped its world: to hand it over, or to yield. */
bool bt_host_is_parked(const baton_session *session);

#endif
