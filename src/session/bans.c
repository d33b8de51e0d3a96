/* The bans are a map in the session's record, from an id to a name and a reason. */
#include "session/bans.h"

#include "base/error.h"
#include "base/sized.h"
#include "base/text.h"
#include "session/members.h"
#include "session/seats.h"
#include "session/state.h"

#include <baton/containers.h>
#include <baton/door.h>

#include <string.h>

static bool find(const bt_books *books, const char *id, baton_ban_info *ban) {
    baton_value key = bt_text_value(id);
    baton_value element[2];
    if (baton_map_get(books->world, bt_books_record(books), books->fields[BT_RECORD_BANS], &key,
                      element, 2) != BATON_OK) {
        return false;
    }
    bt_copy_printable(ban->name, sizeof ban->name, element[0].as.data, element[0].length);
    bt_copy_printable(ban->reason, sizeof ban->reason, element[1].as.data, element[1].length);
    return true;
}

baton_result bt_bans_check(const bt_books *books, const bt_person *person) {
    bt_id_text key;
    baton_ban_info ban;
    bt_key_to_text(&person->key, key);
    if (!find(books, person->account, &ban) && !find(books, key, &ban)) return BATON_OK;
    return BT_FAIL(BATON_ERROR_DENIED, "banned: %s", ban.reason);
}

static baton_result note_change(const bt_books *books) {
    return bt_record_set_number(books, BT_RECORD_BAN_CHANGES,
                                bt_record_number(books, BT_RECORD_BAN_CHANGES) + 1);
}

static bt_person person_with_id(const bt_books *books, const char *id) {
    for (baton_entity seat = 0; (seat = bt_books_next_seat(books, seat));) {
        bt_person person = bt_seat_person(books, seat);
        if (bt_person_has_id(&person, id)) return person;
    }
    return (bt_person){0};
}

baton_result baton_ban(baton_session *session, const char *id, const char *reason) {
    BT_TRY(bt_require_host(session, "ban"));
    const bt_books *books = &session->books;
    bt_id_text checked;
    BT_TRY(bt_copy_id(checked, id, "an id"));
    bt_person person = bt_seat_person(books, session->self.seat);
    if (bt_person_has_id(&person, checked)) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "the host cannot ban itself.");
    }
    bt_reason words;
    if (!reason || !*reason) reason = "banned by the host";
    bt_copy_printable(words, sizeof words, reason, strlen(reason));
    person = person_with_id(books, checked);
    baton_value key = bt_text_value(checked);
    baton_value element[] = {bt_text_value(person.name), bt_text_value(words)};
    BT_TRY(note_change(books));
    BT_TRY(baton_map_set(books->world, bt_books_record(books), books->fields[BT_RECORD_BANS], &key,
                         element, 2));
    for (size_t i = 0; i < session->host->members.count; i++) {
        bt_member *member = bt_member_at(session->host, i);
        person = bt_seat_person(books, member->seat);
        if (bt_person_has_id(&person, checked)) bt_member_kick(session, member, words);
    }
    return BATON_OK;
}

/* Once the set is full, a ban is still lifted, but not remembered. */
static baton_result remember_lifting(const bt_books *books, const baton_value *id) {
    baton_value unused = {.kind = BATON_KIND_BOOL};
    baton_result result = baton_map_set(books->world, bt_books_record(books),
                                        books->fields[BT_RECORD_UNBANNED], id, &unused, 1);
    return result == BATON_ERROR_LIMIT ? BATON_OK : result;
}

baton_result baton_unban(baton_session *session, const char *id) {
    BT_TRY(bt_require_host(session, "unban"));
    const bt_books *books = &session->books;
    bt_id_text checked;
    BT_TRY(bt_copy_id(checked, id, "an id"));
    if (!find(books, checked, &(baton_ban_info){0})) {
        return BT_FAIL(BATON_ERROR_NOT_FOUND, "%s is not banned.", checked);
    }
    baton_value key = bt_text_value(checked);
    BT_TRY(note_change(books));
    BT_TRY(remember_lifting(books, &key));
    return baton_map_remove(books->world, bt_books_record(books), books->fields[BT_RECORD_BANS],
                            &key);
}

bool baton_was_unbanned(const baton_session *session, const char *id) {
    bt_id_text checked;
    if (!baton_is_host(session) || bt_copy_id(checked, id, "an id") != BATON_OK) return false;
    const bt_books *books = &session->books;
    baton_value key = bt_text_value(checked);
    baton_value unused;
    return !find(books, checked, &(baton_ban_info){0}) &&
           baton_map_get(books->world, bt_books_record(books), books->fields[BT_RECORD_UNBANNED],
                         &key, &unused, 1) == BATON_OK;
}

size_t baton_ban_count(const baton_session *session) {
    if (!baton_is_host(session)) return 0;
    const bt_books *books = &session->books;
    size_t count = 0;
    baton_length(books->world, bt_books_record(books), books->fields[BT_RECORD_BANS], &count);
    return count;
}

baton_result baton_describe_ban(const baton_session *session, size_t index, baton_ban_info *info) {
    BT_TRY(bt_require_host(session, "list the bans"));
    const bt_books *books = &session->books;
    baton_value key;
    if (baton_map_key_at(books->world, bt_books_record(books), books->fields[BT_RECORD_BANS], index,
                         &key) != BATON_OK) {
        return BT_FAIL(BATON_ERROR_NOT_FOUND, "there are %zu bans, so none is at index %zu.",
                       baton_ban_count(session), index);
    }
    baton_ban_info ours = {0};
    bt_copy_printable(ours.id, sizeof ours.id, key.as.data, key.length);
    find(books, ours.id, &ours);
    return bt_sized_write(info, &ours, sizeof ours, "baton_ban_info");
}

uint64_t baton_ban_revision(const baton_session *session) {
    return baton_is_host(session) ? bt_record_number(&session->books, BT_RECORD_BAN_CHANGES) : 0;
}
