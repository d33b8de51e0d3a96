/* The hidden types' declarations, and plain access to them. */
#include "session/books.h"

#include "base/error.h"
#include "session/tallies.h"
#include "world/hosting.h"
#include "world/layout.h"

#include <baton/door.h>
#include <baton/fields.h>
#include <baton/flow.h>

#include <string.h>

static const char *const book_names[BT_BOOK_COUNT] = {"baton.seat", "baton.marks", "baton.record"};

static const struct {
    bt_book book;
    baton_kind kind;
    const char *name;
} entries[BT_ENTRY_COUNT] = {
    [BT_SEAT_KEY] = {BT_BOOK_SEAT, BATON_KIND_BYTES, "key"},
    [BT_SEAT_NAME] = {BT_BOOK_SEAT, BATON_KIND_STRING, "name"},
    [BT_SEAT_KIND] = {BT_BOOK_SEAT, BATON_KIND_INT, "kind"},
    [BT_SEAT_PLAYER] = {BT_BOOK_SEAT, BATON_KIND_INT, "player"},
    [BT_SEAT_PRESENT] = {BT_BOOK_SEAT, BATON_KIND_INT, "present"},
    [BT_SEAT_VISITS] = {BT_BOOK_SEAT, BATON_KIND_INT, "visits"},
    [BT_SEAT_REASON] = {BT_BOOK_SEAT, BATON_KIND_STRING, "reason"},
    [BT_SEAT_MARKS] = {BT_BOOK_SEAT, BATON_KIND_INT, "marks"},
    [BT_SEAT_ACCOUNT] = {BT_BOOK_SEAT, BATON_KIND_STRING, "account"},
    [BT_SEAT_ACCOUNT_NAME] = {BT_BOOK_SEAT, BATON_KIND_STRING, "account_name"},
    [BT_SEAT_TIER] = {BT_BOOK_SEAT, BATON_KIND_STRING, "tier"},
    [BT_SEAT_IDS] = {BT_BOOK_SEAT, BATON_KIND_INT, "ids"},
    [BT_SEAT_TALLIED] = {BT_BOOK_SEAT, BATON_KIND_MAP, "tallied"},
    [BT_MARKS_PROCESS] = {BT_BOOK_MARKS, BATON_KIND_INT, "process"},
    [BT_MARKS_LAST_REQUEST] = {BT_BOOK_MARKS, BATON_KIND_INT, "last_request"},
    [BT_MARKS_REPLIES] = {BT_BOOK_MARKS, BATON_KIND_MAP, "replies"},
    [BT_MARKS_OUSTED] = {BT_BOOK_MARKS, BATON_KIND_INT, "ousted"},
    [BT_MARKS_OUSTED_CODE] = {BT_BOOK_MARKS, BATON_KIND_INT, "ousted_code"},
    [BT_MARKS_HEIR_CHOICE] = {BT_BOOK_MARKS, BATON_KIND_INT, "heir_choice"},
    [BT_MARKS_LAPSES] = {BT_BOOK_MARKS, BATON_KIND_INT, "lapses"},
    [BT_MARKS_SINCE] = {BT_BOOK_MARKS, BATON_KIND_INT, "since"},
    [BT_MARKS_PLAYED] = {BT_BOOK_MARKS, BATON_KIND_INT, "played"},
    [BT_RECORD_RUN] = {BT_BOOK_RECORD, BATON_KIND_INT, "run"},
    [BT_RECORD_SCENE] = {BT_BOOK_RECORD, BATON_KIND_STRING, "scene"},
    [BT_RECORD_TRAVELS] = {BT_BOOK_RECORD, BATON_KIND_INT, "travels"},
    [BT_RECORD_UNPLAYED] = {BT_BOOK_RECORD, BATON_KIND_INT, "unplayed"},
    [BT_RECORD_UNCLOCKED] = {BT_BOOK_RECORD, BATON_KIND_INT, "unclocked"},
    [BT_RECORD_PAUSED_AT] = {BT_BOOK_RECORD, BATON_KIND_INT, "paused_at"},
    [BT_RECORD_ADRIFT_SINCE] = {BT_BOOK_RECORD, BATON_KIND_INT, "adrift_since"},
    [BT_RECORD_AWAITED] = {BT_BOOK_RECORD, BATON_KIND_INT, "awaited"},
    [BT_RECORD_LENDER] = {BT_BOOK_RECORD, BATON_KIND_INT, "lender"},
    [BT_RECORD_LOBBY] = {BT_BOOK_RECORD, BATON_KIND_STRING, "lobby"},
    [BT_RECORD_RELAY_ONLY] = {BT_BOOK_RECORD, BATON_KIND_INT, "relay_only"},
    [BT_RECORD_TIMERS] = {BT_BOOK_RECORD, BATON_KIND_MAP, "timers"},
    [BT_RECORD_TALLIES] = {BT_BOOK_RECORD, BATON_KIND_MAP, "tallies"},
    [BT_RECORD_MATCH] = {BT_BOOK_RECORD, BATON_KIND_INT, "match"},
    [BT_RECORD_MATCH_STATE] = {BT_BOOK_RECORD, BATON_KIND_BYTES, "match_state"},
    [BT_RECORD_MATCH_CHANGES] = {BT_BOOK_RECORD, BATON_KIND_INT, "match_changes"},
    [BT_RECORD_MATCH_LANES] = {BT_BOOK_RECORD, BATON_KIND_BYTES, "match_lanes"},
    [BT_RECORD_MATCH_EDITS] = {BT_BOOK_RECORD, BATON_KIND_MAP, "match_edits"},
    [BT_RECORD_SAVE_NAME] = {BT_BOOK_RECORD, BATON_KIND_STRING, "save_name"},
    [BT_RECORD_SAVE_HEAD] = {BT_BOOK_RECORD, BATON_KIND_BYTES, "save_head"},
    [BT_RECORD_SAVE_REVISION] = {BT_BOOK_RECORD, BATON_KIND_INT, "save_revision"},
    [BT_RECORD_SAVE_KEPT] = {BT_BOOK_RECORD, BATON_KIND_MAP, "save_kept"},
    [BT_RECORD_DEMANDS] = {BT_BOOK_RECORD, BATON_KIND_INT, "demands"},
    [BT_RECORD_ISSUERS] = {BT_BOOK_RECORD, BATON_KIND_BYTES, "issuers"},
    [BT_RECORD_PASSWORD] = {BT_BOOK_RECORD, BATON_KIND_BYTES, "password"},
    [BT_RECORD_AUDIENCES] = {BT_BOOK_RECORD, BATON_KIND_MAP, "audiences"},
    [BT_RECORD_ALLOWED] = {BT_BOOK_RECORD, BATON_KIND_MAP, "allowed"},
    [BT_RECORD_DENIED] = {BT_BOOK_RECORD, BATON_KIND_MAP, "denied"},
    [BT_RECORD_UNBANNED] = {BT_BOOK_RECORD, BATON_KIND_MAP, "unbanned"},
    [BT_RECORD_BANS] = {BT_BOOK_RECORD, BATON_KIND_MAP, "bans"},
    [BT_RECORD_BAN_CHANGES] = {BT_BOOK_RECORD, BATON_KIND_INT, "ban_changes"},
    [BT_RECORD_GAME_KEY] = {BT_BOOK_RECORD, BATON_KIND_STRING, "game_key"},
    [BT_RECORD_ANNOUNCED] = {BT_BOOK_RECORD, BATON_KIND_INT, "announced"},
    [BT_RECORD_TITLE] = {BT_BOOK_RECORD, BATON_KIND_STRING, "title"},
};

static bool is_for_hosts(bt_entry entry) {
    return entry >= BT_RECORD_SAVE_NAME && entry <= BT_RECORD_TITLE;
}

static baton_field_config config_of(bt_entry entry) {
    baton_field_config config = {
        .size = sizeof config, .name = entries[entry].name, .kind = entries[entry].kind};
    if (entries[entry].book == BT_BOOK_MARKS || is_for_hosts(entry))
        config.audience = BATON_AUDIENCE_HOST;
    if (config.kind == BATON_KIND_MAP || entry == BT_RECORD_MATCH_STATE)
        config.max_bytes = BATON_MAX_CEILING_BYTES;
    if (entry == BT_MARKS_REPLIES) config.key = BATON_KIND_INT;
    if (entry == BT_RECORD_SAVE_KEPT || entry == BT_RECORD_MATCH_EDITS) {
        config.key = BATON_KIND_INT;
        config.of = BATON_KIND_BYTES;
    }
    if (entry == BT_RECORD_TIMERS || entry == BT_RECORD_TALLIES || entry == BT_SEAT_TALLIED) {
        config.key = BATON_KIND_STRING;
        config.of = BATON_KIND_INT;
    }
    if (entry >= BT_RECORD_AUDIENCES && entry <= BT_RECORD_BANS) {
        config.key = BATON_KIND_STRING;
        config.capacity = BATON_MAX_LISTED;
        if (entry != BT_RECORD_BANS) config.of = BATON_KIND_BOOL;
    }
    return config;
}

baton_result bt_books_declare(bt_books *books, baton_schema *schema) {
    for (size_t book = 0; book < BT_BOOK_COUNT; book++) {
        BT_TRY(bt_schema_add_own_type(schema, book_names[book], &books->types[book]));
    }
    for (bt_entry entry = 0; entry < BT_ENTRY_COUNT; entry++) {
        baton_field_config config = config_of(entry);
        baton_type type = books->types[entries[entry].book];
        BT_TRY(baton_schema_add_field(schema, type, &config, &books->fields[entry]));
    }
    baton_field_config text = {.size = sizeof text, .name = "name", .kind = BATON_KIND_STRING};
    BT_TRY(baton_schema_add_member(schema, books->fields[BT_RECORD_BANS], &text, NULL));
    text.name = "reason";
    BT_TRY(baton_schema_add_member(schema, books->fields[BT_RECORD_BANS], &text, NULL));
    baton_field_config flag = {.size = sizeof flag, .name = "failed", .kind = BATON_KIND_BOOL};
    baton_field_config reply = {.size = sizeof reply,
                                .name = "reply",
                                .kind = BATON_KIND_BYTES,
                                .max_bytes = BATON_MAX_CEILING_BYTES / 4};
    BT_TRY(baton_schema_add_member(schema, books->fields[BT_MARKS_REPLIES], &flag, NULL));
    BT_TRY(baton_schema_add_member(schema, books->fields[BT_MARKS_REPLIES], &reply, NULL));
    flag.name = "commits";
    return baton_schema_add_member(schema, books->fields[BT_MARKS_REPLIES], &flag, NULL);
}

uint64_t bt_books_number(const bt_books *books, baton_entity entity, bt_entry entry) {
    int64_t number = 0;
    if (baton_exists(books->world, entity)) {
        baton_get_int(books->world, entity, books->fields[entry], &number);
    }
    return (uint64_t)number;
}

const char *bt_books_text(const bt_books *books, baton_entity entity, bt_entry entry) {
    const char *text = NULL;
    if (baton_exists(books->world, entity)) {
        baton_get_string(books->world, entity, books->fields[entry], &text);
    }
    return text ? text : "";
}

bt_span bt_books_bytes(const bt_books *books, baton_entity entity, bt_entry entry) {
    const void *data = NULL;
    size_t length = 0;
    if (baton_exists(books->world, entity)) {
        baton_get_bytes(books->world, entity, books->fields[entry], &data, &length);
    }
    return (bt_span){data, length};
}

baton_result bt_books_set_number(const bt_books *books, baton_entity entity, bt_entry entry,
                                 uint64_t number) {
    return baton_set_int(books->world, entity, books->fields[entry], (int64_t)number);
}

baton_result bt_books_set_text(const bt_books *books, baton_entity entity, bt_entry entry,
                               const char *text) {
    return baton_set_string(books->world, entity, books->fields[entry], text);
}

baton_value bt_text_value(const char *text) {
    return (baton_value){
        .kind = BATON_KIND_STRING, .length = (uint32_t)strlen(text), .as.data = text};
}

baton_entity bt_books_record(const bt_books *books) {
    return bt_world_next(books->world, books->types[BT_BOOK_RECORD], 0);
}

uint64_t bt_record_number(const bt_books *books, bt_entry entry) {
    return bt_books_number(books, bt_books_record(books), entry);
}

baton_result bt_record_set_number(const bt_books *books, bt_entry entry, uint64_t number) {
    return bt_books_set_number(books, bt_books_record(books), entry, number);
}

baton_entity bt_books_next_seat(const bt_books *books, baton_entity after) {
    return bt_world_next(books->world, books->types[BT_BOOK_SEAT], after);
}

bt_key bt_seat_key(const bt_books *books, baton_entity seat) {
    bt_key key = {0};
    bt_span bytes = bt_books_bytes(books, seat, BT_SEAT_KEY);
    if (bytes.length == sizeof key) memcpy(&key, bytes.data, bytes.length);
    return key;
}

baton_entity bt_books_seat_of_key(const bt_books *books, const bt_key *key) {
    baton_entity found = 0;
    for (baton_entity seat = 0; (seat = bt_books_next_seat(books, seat));) {
        bt_key held = bt_seat_key(books, seat);
        if (!bt_key_equal(&held, key)) continue;
        if (bt_books_number(books, seat, BT_SEAT_PRESENT)) return seat;
        found = seat;
    }
    return found;
}

baton_entity bt_books_seat_of_player(const bt_books *books, baton_player player) {
    if (!player) return 0;
    /* A player's record is spawned just before its seat, unless a server sat there first. */
    baton_entity seat = bt_books_next_seat(books, player);
    if (bt_books_number(books, seat, BT_SEAT_PLAYER) == player) return seat;
    for (seat = 0; (seat = bt_books_next_seat(books, seat));) {
        if (bt_books_number(books, seat, BT_SEAT_PLAYER) == player) return seat;
    }
    return 0;
}

baton_member_kind bt_seat_kind(const bt_books *books, baton_entity seat) {
    uint64_t kind = bt_books_number(books, seat, BT_SEAT_KIND);
    return kind <= BATON_MEMBER_SERVER ? (baton_member_kind)kind : BATON_MEMBER_GUEST;
}

baton_player bt_seat_player(const bt_books *books, baton_entity seat) {
    if (bt_seat_kind(books, seat) == BATON_MEMBER_SERVER) return 0;
    return bt_books_number(books, seat, BT_SEAT_PLAYER);
}

void bt_seat_arrive(const bt_books *books, baton_entity seat) {
    uint64_t visits = bt_books_number(books, seat, BT_SEAT_VISITS);
    bt_books_set_number(books, seat, BT_SEAT_VISITS, visits + 1);
    bt_books_set_number(books, seat, BT_SEAT_PRESENT, 1);
    bt_tallies_mark_arrival(books, seat);
    if (!bt_layout_has_mode(bt_world_layout(books->world), BATON_MODE_PREDICTED)) return;
    bt_books_set_number(books, seat, BT_SEAT_IDS,
                        bt_world_reserve_ids(books->world, BT_SEAT_SERIAL_BITS));
}
