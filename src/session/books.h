/* The session's own state, kept in the world as entities of three hidden types. So it is
 * replicated, mirrored and undone in the same tick as the game's, with no coder of its own. */
#ifndef BT_SESSION_BOOKS_H
#define BT_SESSION_BOOKS_H

#include "base/reader.h"
#include "link/identity.h"

#include <baton/session.h>

enum {
    BT_SEAT_SERIAL_BITS = 12 /* Each arrival takes a block of that size for BT_SEAT_IDS. */
};

typedef enum bt_book {
    BT_BOOK_SEAT,   /* One for each account, or anonymous key, that has joined. */
    BT_BOOK_MARKS,  /* One for each seat: what only a host needs to know of it. */
    BT_BOOK_RECORD, /* One for the session. */
    BT_BOOK_COUNT
} bt_book;

typedef enum bt_entry {
    BT_SEAT_KEY,
    BT_SEAT_NAME,
    BT_SEAT_KIND,
    BT_SEAT_PLAYER,
    BT_SEAT_PRESENT,
    BT_SEAT_VISITS, /* Tells a return from a stay, however the frames fall. */
    BT_SEAT_REASON, /* For the last leaving. */
    BT_SEAT_MARKS,
    BT_SEAT_ACCOUNT, /* These three are as in a bt_person. */
    BT_SEAT_ACCOUNT_NAME,
    BT_SEAT_TIER,
    BT_SEAT_IDS,     /* The first of those kept for what its predicted steps spawn. */
    BT_SEAT_TALLIED, /* The record's tallies, as they stood at its last arrival. */

    BT_MARKS_PROCESS,
    BT_MARKS_LAST_REQUEST,
    BT_MARKS_REPLIES, /* By sequence: whether it failed, and the reply or the reason. */
    BT_MARKS_OUSTED,  /* A process that was kicked or replaced, and may not come back. */
    BT_MARKS_OUSTED_CODE,
    BT_MARKS_HEIR_CHOICE, /* A bt_heir_choice. */
    BT_MARKS_LAPSES,
    BT_MARKS_SINCE,  /* The tick at which the seat was last taken or left. */
    BT_MARKS_PLAYED, /* Ticks, up to the last leaving. */

    BT_RECORD_RUN,
    BT_RECORD_SCENE,
    BT_RECORD_TRAVELS,
    /* The two counts that rise every tick are kept as what they fall short of the tick by, so
     * that they cost nothing to send. */
    BT_RECORD_UNPLAYED,
    BT_RECORD_UNCLOCKED,
    BT_RECORD_PAUSED_AT,    /* One more than the clock's ticks during a pause, and otherwise 0. */
    BT_RECORD_ADRIFT_SINCE, /* In ticks played; 0 unless adrift. */
    BT_RECORD_AWAITED,
    BT_RECORD_LENDER, /* The seat that last handed the role over. */
    BT_RECORD_LOBBY,  /* As an invite with no session key; empty if there is none. */
    BT_RECORD_RELAY_ONLY,
    BT_RECORD_TIMERS,  /* By name: when, on the session's clock. */
    BT_RECORD_TALLIES, /* By name: the total of a team event. */

    /* Play's, for rollback types. docs/protocol/play.md explains them. */
    BT_RECORD_MATCH,
    BT_RECORD_MATCH_STATE,
    BT_RECORD_MATCH_CHANGES,
    BT_RECORD_MATCH_LANES,
    BT_RECORD_MATCH_EDITS,

    /* A store's, which only a host reads. They are here so that an heir can go on saving. */
    BT_RECORD_SAVE_NAME, /* Empty unless the world is a saved one. */
    BT_RECORD_SAVE_HEAD, /* As of its last new chapter. */
    BT_RECORD_SAVE_REVISION,
    BT_RECORD_SAVE_KEPT, /* By id: a stored record of what this build does not recognise. */

    /* The door's, which only a host reads. */
    BT_RECORD_DEMANDS, /* Of bt_demand. */
    BT_RECORD_ISSUERS,
    BT_RECORD_PASSWORD,
    BT_RECORD_AUDIENCES,
    BT_RECORD_ALLOWED,
    BT_RECORD_DENIED,
    BT_RECORD_UNBANNED,
    BT_RECORD_BANS,
    BT_RECORD_BAN_CHANGES,

    /* The venue's and the herald's, likewise. */
    BT_RECORD_GAME_KEY,
    BT_RECORD_ANNOUNCED,
    BT_RECORD_TITLE,
    BT_ENTRY_COUNT
} bt_entry;

typedef enum bt_heir_choice {
    BT_HEIR_BY_POLICY,
    BT_HEIR_ALLOWED,
    BT_HEIR_BARRED
} bt_heir_choice;

typedef struct bt_books {
    baton_world *world;
    baton_type types[BT_BOOK_COUNT];
    baton_field fields[BT_ENTRY_COUNT];
} bt_books;

baton_result bt_books_declare(bt_books *books, baton_schema *schema);

/* An entity that is not there reads as zero or empty. */
uint64_t bt_books_number(const bt_books *books, baton_entity entity, bt_entry entry);
const char *bt_books_text(const bt_books *books, baton_entity entity, bt_entry entry);
bt_span bt_books_bytes(const bt_books *books, baton_entity entity, bt_entry entry);
/* A number's write can fail only inside a group of writes. */
baton_result bt_books_set_number(const bt_books *books, baton_entity entity, bt_entry entry,
                                 uint64_t number);
baton_result bt_books_set_text(const bt_books *books, baton_entity entity, bt_entry entry,
                               const char *text);

/* For a map's key or element. It points at `text`. */
baton_value bt_text_value(const char *text);

baton_entity bt_books_record(const bt_books *books);
uint64_t bt_record_number(const bt_books *books, bt_entry entry);
baton_result bt_record_set_number(const bt_books *books, bt_entry entry, uint64_t number);

baton_entity bt_books_next_seat(const bt_books *books, baton_entity after);
/* One that is present, if accounts have shared the key. */
baton_entity bt_books_seat_of_key(const bt_books *books, const bt_key *key);
baton_entity bt_books_seat_of_player(const bt_books *books, baton_player player);
bt_key bt_seat_key(const bt_books *books, baton_entity seat);
/* The host wrote it, so one that this build does not know counts as a guest. */
baton_member_kind bt_seat_kind(const bt_books *books, baton_entity seat);
/* 0 while a server sits there. */
baton_player bt_seat_player(const bt_books *books, baton_entity seat);

void bt_seat_arrive(const bt_books *books, baton_entity seat);

#endif
