/* A match's part of the session's record. `match` is twice the last match's number, plus one while
 * it runs. An edit is filed under the count of changes that it made. */
#include "base/error.h"
#include "play/changes.h"
#include "play/state.h"
#include "session/state.h"
#include "world/ids.h"

#include <baton/containers.h>
#include <baton/fields.h>

uint64_t bt_booked_match(const baton_session *session) {
    uint64_t word = bt_record_number(&session->books, BT_RECORD_MATCH);
    return word & 1 ? word / 2 : 0;
}

void bt_match_follow_base(bt_play *play, bool anyway) {
    const bt_books *books = &play->session->books;
    const bt_row *record = bt_world_row(play->world, bt_books_record(books));
    if (!record) return;
    uint64_t revision =
        bt_field_revision(record, play->layout->field_by_id[books->fields[BT_RECORD_MATCH_STATE]]);
    if (revision == play->match->base_revision && !anyway) return;
    play->match->base_revision = revision;
    bt_match_show(play, bt_books_bytes(books, record->id, BT_RECORD_MATCH_STATE));
}

static baton_result read_leases(bt_match_lanes *lanes, bt_span bytes) {
    bt_reader reader = bt_reader_over(bytes.data, bytes.length);
    bt_lease leases[BATON_MAX_MATCH_PLAYERS] = {0};
    for (size_t i = 0; bytes.length && i < BATON_MAX_MATCH_PLAYERS; i++) {
        if (!(leases[i].player = bt_read_id(&reader))) continue;
        leases[i].visit = bt_read_varint(&reader);
        leases[i].first = bt_read_at_most(&reader, BT_NO_TICK / 2) + 1;
        uint64_t end = bt_read_at_most(&reader, BT_NO_TICK / 2);
        leases[i].last = end ? end - 1 : BT_NO_TICK;
    }
    if (!bt_reader_done(&reader)) return BATON_ERROR_DATA;
    for (size_t i = 0; i < BATON_MAX_MATCH_PLAYERS; i++)
        bt_lane_lease(lanes, &lanes->of[i], leases[i]);
    return BATON_OK;
}

typedef struct booked_edit {
    baton_value key;
    uint64_t tick;
    bt_reader changes;
} booked_edit;

/* False past the last. */
static bool edit_at(const bt_books *books, size_t index, booked_edit *edit) {
    baton_entity record = bt_books_record(books);
    baton_field edits = books->fields[BT_RECORD_MATCH_EDITS];
    size_t length = 0;
    baton_value bytes;
    if (baton_length(books->world, record, edits, &length) != BATON_OK || index >= length ||
        baton_map_key_at(books->world, record, edits, index, &edit->key) != BATON_OK ||
        baton_map_get(books->world, record, edits, &edit->key, &bytes, 1) != BATON_OK) {
        return false;
    }
    edit->changes = bt_reader_over(bytes.as.data, bytes.length);
    edit->tick = bt_read_at_most(&edit->changes, BT_NO_TICK / 2);
    return true;
}

baton_result bt_match_read_books(bt_play *play) {
    bt_match *match = play->match;
    const bt_books *books = &play->session->books;
    BT_TRY(read_leases(&match->lanes,
                       bt_books_bytes(books, bt_books_record(books), BT_RECORD_MATCH_LANES)));
    booked_edit edit;
    for (size_t i = 0; edit_at(books, i, &edit); i++) {
        if ((uint64_t)edit.key.as.integer <= match->changes) continue;
        bt_reader check = edit.changes;
        bt_match_edit_check(&check, play->layout);
        if (!bt_reader_done(&check)) return BATON_ERROR_DATA;
        BT_TRY(bt_add_edit(&match->lanes, play->allocator, edit.tick, bt_read_rest(&edit.changes)));
        match->changes = (uint64_t)edit.key.as.integer;
    }
    match->changes = bt_record_number(books, BT_RECORD_MATCH_CHANGES);
    return BATON_OK;
}

static baton_result count_change(const bt_play *play) {
    return bt_record_set_number(&play->session->books, BT_RECORD_MATCH_CHANGES,
                                ++play->match->changes);
}

baton_result bt_book_leases(bt_play *play, const bt_player_lane *lane, bt_lease lease) {
    const bt_books *books = &play->session->books;
    uint8_t bytes[BATON_MAX_MATCH_PLAYERS * 4 * BT_MAX_ID_BYTES];
    bt_writer writer = bt_writer_over(bytes, sizeof bytes);
    const bt_player_lane *all = play->match->lanes.of;
    for (const bt_player_lane *each = all; each < all + BATON_MAX_MATCH_PLAYERS; each++) {
        const bt_lease *written = each == lane ? &lease : &each->lease;
        bt_write_id(&writer, written->player);
        if (!written->player) continue;
        bt_write_varint(&writer, written->visit);
        bt_write_varint(&writer, written->first - 1);
        bt_write_varint(&writer, written->last == BT_NO_TICK ? 0 : written->last + 1);
    }
    BT_TRY(baton_set_bytes(play->world, bt_books_record(books),
                           books->fields[BT_RECORD_MATCH_LANES], bytes, writer.length));
    return count_change(play);
}

baton_result bt_book_edit(bt_play *play, uint64_t tick, bt_span changes) {
    const bt_books *books = &play->session->books;
    bt_writer *bytes = &play->match->bytes[1];
    bt_writer_reset(bytes);
    bt_write_varint(bytes, tick);
    bt_write_bytes(bytes, changes.data, changes.length);
    if (bytes->failed) return BATON_ERROR_MEMORY;
    baton_value key = {BATON_KIND_INT, .as.integer = (int64_t)play->match->changes + 1};
    baton_value edit = {BATON_KIND_BYTES, (uint32_t)BT_MIN(bytes->length, UINT32_MAX),
                        .as.data = bytes->data};
    BT_TRY(baton_map_set(play->world, bt_books_record(books), books->fields[BT_RECORD_MATCH_EDITS],
                         &key, &edit, 1));
    return count_change(play);
}

void bt_unbook_edits(bt_play *play, uint64_t up_to_tick) {
    const bt_books *books = &play->session->books;
    for (booked_edit edit; edit_at(books, 0, &edit) && edit.tick <= up_to_tick;) {
        if (baton_map_remove(play->world, bt_books_record(books),
                             books->fields[BT_RECORD_MATCH_EDITS], &edit.key) != BATON_OK) {
            return;
        }
    }
}
