/* A rollback match, as one machine has it.
 *
 * The host orders everything: input goes to it and on from it, and what changes the lanes' leases
 * or edits the match is in the session's books, where an heir finds it. A tick is **final** once
 * nothing that decides it can still come. Every machine has the final state, so an heir goes on
 * from its own, and sends it to everyone as if they had just joined. */
#ifndef BT_PLAY_MATCH_H
#define BT_PLAY_MATCH_H

#include "play/difference.h"
#include "play/lanes.h"
#include "play/match_host.h"
#include "play/match_member.h"
#include "play/walk.h"

enum {
    BT_MATCH_SERIAL_BITS = 18,
    BT_RERUN_MARGIN_TICKS = 16, /* What decides a tick is kept this long after it is final. */
    BT_MAX_MATCH_NEWS = 16
};

/* What is fixed for a match. A number of 0 is none. */
typedef struct bt_match_terms {
    uint64_t number, seed;
    baton_entity ids;
    uint64_t input_delay;
} bt_match_terms;

typedef enum bt_pass_kind {
    BT_PASS_NONE,
    BT_PASS_PLAY, /* Back to the first tick that was wrong, and on to the goal. */
    BT_PASS_REFEREE,
    BT_PASS_AUDIT
} bt_pass_kind;

/* A run of ticks. The world has the state after `at`. */
typedef struct bt_pass {
    bt_pass_kind kind;
    uint64_t at, until;
    bt_walk walk;
    uint32_t spawns;
    size_t notices; /* That waited before this tick's passes. */
} bt_pass;

typedef struct bt_audit {
    uint64_t ticks;           /* Since the last. */
    uint64_t revision;        /* The world's, at the last. */
    const bt_field *stranger; /* Not the match's, changed since then, and read by a step. */
} bt_audit;

typedef struct bt_match_news {
    baton_event_kind kind;
    baton_player player;
    uint64_t tick;
    char text[2 * BT_DIFFERENCE_BYTES];
} bt_match_news;

typedef struct bt_match {
    bt_scope scope;
    bt_writer bytes[2]; /* For any use within one call. */
    bt_snapshot spare;

    bt_match_terms terms;
    bt_match_lanes lanes;
    uint64_t changes;     /* The books' count of those that the lanes have. */
    uint64_t edits_known; /* No change to a tick up to here is still to come. */
    uint64_t clock;       /* Where a player is. */
    uint64_t tick, goal;  /* That the world shows, and is to. */
    uint64_t origin;      /* The ring has none before it. */
    uint64_t final, safe; /* The second is final on all who may inherit too. */
    uint64_t first_run;   /* Ticks above it have never been run here. */
    bt_snapshot ring[BT_SAVED_TICKS];
    bool displaced; /* The world is not as the ring has `tick`. */
    bt_pass pass;
    bt_audit audit;

    uint64_t waited; /* Ticks for which the clock has stood. */
    uint64_t total_depth, guessed_ticks, run_ticks;
    baton_match_status status; /* Its counts, and whether it is stalled. */
    bt_match_news news[BT_MAX_MATCH_NEWS];
    size_t news_count, news_taken;
    unsigned warnings;

    uint64_t base_revision; /* Of the books' state, when it was last applied. */
    bt_match_host host;
    bt_match_member member;
} bt_match;

static inline bt_snapshot *bt_saved_tick(bt_match *match, uint64_t tick) {
    return &match->ring[tick % BT_SAVED_TICKS];
}

struct bt_play;

/* match.c. Errors: MEMORY. */
baton_result bt_match_create(struct bt_play *play);
void bt_match_destroy(struct bt_play *play);
/* Begins, or goes on, from the world as it is. The lanes are the caller's to set. */
baton_result bt_match_seat(struct bt_play *play, const bt_match_terms *terms, uint64_t tick);
void bt_match_stop(struct bt_play *play);
/* Makes the world's entities those of a state from outside a match. */
void bt_match_show(struct bt_play *play, bt_span state);
void bt_match_tell(struct bt_play *play, baton_event_kind kind, baton_player player, uint64_t tick,
                   const char *text);
bool bt_match_take_news(struct bt_play *play, baton_event *event);
/* False, and the session is told, if memory ran out. */
bool bt_match_succeeds(const struct bt_play *play, baton_result result);
/* The state in `bytes[which]`; empty if memory ran out. */
bt_span bt_match_encode(bt_match *match, const bt_snapshot *snapshot, size_t which);
uint32_t bt_match_hash(bt_match *match, const bt_snapshot *snapshot);
void bt_match_terms_write(bt_writer *writer, const bt_match_terms *terms);
bt_match_terms bt_match_terms_read(bt_reader *reader);

/* match_books.c */
/* The running match's number, or 0. */
uint64_t bt_booked_match(const baton_session *session);
/* Applies the books' state, if it has changed or `anyway`. */
void bt_match_follow_base(struct bt_play *play, bool anyway);
/* Takes the leases, and the edits that came after `changes`. Errors: MEMORY, DATA. */
baton_result bt_match_read_books(struct bt_play *play);
/* Each counts as one change. Errors: MEMORY, LIMIT. */
baton_result bt_book_leases(struct bt_play *play, const bt_player_lane *lane, bt_lease lease);
baton_result bt_book_edit(struct bt_play *play, uint64_t tick, bt_span changes);
void bt_unbook_edits(struct bt_play *play, uint64_t up_to_tick);

/* match_clock.c */
bt_player_lane *bt_own_lane(const struct bt_play *play);
/* Takes this tick's sample, and sets the goal. */
void bt_match_advance(struct bt_play *play);

/* match_run.c */
void bt_match_begin_passes(struct bt_play *play);
bool bt_match_take_step(struct bt_play *play, baton_event *event);
/* For a game that did not poll all the steps. */
void bt_match_abandon_passes(struct bt_play *play);
/* Puts the world back to the saved tick and the edits that wait, whatever else was written. */
void bt_match_show_afresh(struct bt_play *play);
/* Makes the edits of that tick. False if there are none, or that failed. */
bool bt_match_apply_edits(struct bt_play *play, uint64_t tick);

/* match_step.c */
void bt_match_step_begin(struct bt_play *play, const bt_row *row, baton_event *event);

#endif
