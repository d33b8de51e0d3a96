/* A joiner is sent nothing of the session until it has passed every check here. */
#include "session/door.h"

#include "base/error.h"
#include "base/log.h"
#include "session/allegiance.h"
#include "session/courier.h"
#include "session/marks.h"
#include "session/members.h"
#include "session/screening.h"
#include "session/state.h"

enum {
    MAX_LINKS_PER_KEY = 4,
    MAX_STRANGERS = 256,
    MIN_JOIN_INTERVAL_US = 250000, /* Each join costs the host a whole view. */
    MAX_PROMPTS = 2,               /* One for the password, and one for the game's answer. */
    MAX_STANDBYS = BT_MAX_VOTERS - 1,
    SWEEP_INTERVAL_US = 1000000
};

void bt_door_close(baton_session *session, bt_link_id link, uint8_t code, const char *reason) {
    const bt_caller *caller = bt_callers_of_link(&session->callers, link);
    if (caller && caller->member) bt_member_unlink(session, caller->member);
    bt_link_close(session->endpoint, link, code, reason);
    bt_callers_remove(&session->callers, link);
}

/* Closes the oldest link of those from `key`, or with NULL from strangers, if there are too many.
 */
static void limit_links(baton_session *session, const bt_key *key, size_t limit) {
    const bt_caller *oldest = NULL;
    size_t count = 0;
    for (size_t i = 0; i < session->callers.all.count; i++) {
        const bt_caller *caller = &session->callers.all.items[i];
        if (key ? !bt_key_equal(&caller->key, key) : caller->seated) continue;
        count++;
        if (!oldest || caller->opened_us < oldest->opened_us) oldest = caller;
    }
    if (oldest && count > limit) bt_door_close(session, oldest->link, BT_CLOSE_UNWANTED, "");
}

void bt_door_on_opened(baton_session *session, bt_link_id link, const bt_key *key) {
    bt_caller *caller =
        bt_callers_add(&session->allocator, &session->callers, link, key, session->now_us);
    if (!caller) {
        session->short_of_memory = true;
        bt_link_close(session->endpoint, link, BT_CLOSE_UNWANTED, "out of memory");
        return;
    }
    caller->seated = bt_books_seat_of_key(&session->books, key) != 0;
    limit_links(session, key, MAX_LINKS_PER_KEY);
    limit_links(session, NULL, MAX_STRANGERS);
}

bool bt_door_on_hello(baton_session *session, bt_caller *caller, bt_reader *reader) {
    bt_hello hello = bt_read_hello(reader);
    if (!bt_reader_done(reader) || caller->process) return false;
    if (hello.session_id && hello.session_id != session->proof.line.session_id) {
        bt_door_close(session, caller->link, BT_CLOSE_UNWANTED, "this is another session");
        return true;
    }
    caller->process = hello.process;
    /* An idle link that opens too late for the takeover serves all the same. */
    bt_member *member = session->host ? bt_members_of_key(session->host, &caller->key) : NULL;
    if (member && member->awaited && !member->link && member->process == caller->process)
        bt_member_link(session, member, caller);
    return true;
}

static bool is_present(const baton_session *session, baton_entity seat) {
    return bt_books_number(&session->books, seat, BT_SEAT_PRESENT) != 0;
}

/* Any number of members behind one address may keep idle links to an heir. But seats are free, so
 * each is vouched for one link, and only while it is present. */
static void vouch_for_idle_link(baton_session *session, bt_caller *caller) {
    if (caller->member || !caller->process || is_present(session, caller->vouched_seat)) return;
    baton_entity seat = bt_books_seat_of_key(&session->books, &caller->key);
    bool deserved = is_present(session, seat);
    for (size_t i = 0; deserved && i < session->callers.all.count; i++) {
        deserved = session->callers.all.items[i].vouched_seat != seat;
    }
    caller->vouched_seat = deserved ? seat : 0;
    bt_link_vouch(session->endpoint, caller->link, deserved);
}

void bt_door_sweep(baton_session *session) {
    if (session->now_us - session->callers_swept_us < SWEEP_INTERVAL_US) return;
    session->callers_swept_us = session->now_us;
    bt_knocks_sweep(session);
    for (size_t i = session->callers.all.count; i-- > 0;) {
        bt_caller *caller = &session->callers.all.items[i];
        vouch_for_idle_link(session, caller);
        if (caller->seated || session->now_us - caller->opened_us < session->rules.timeout_us ||
            bt_knocks_has(session, caller->link)) {
            continue;
        }
        caller->seated = caller->process && bt_books_seat_of_key(&session->books, &caller->key);
        if (!caller->seated) bt_door_close(session, caller->link, BT_CLOSE_UNWANTED, "");
    }
}

void bt_door_expect_join(baton_session *session, bt_link_id link) {
    bt_caller *caller = bt_callers_of_link(&session->callers, link);
    if (!caller || caller->prompts == MAX_PROMPTS) return;
    caller->prompts++;
    caller->joined_us = 0;
}

/* `replaced` is the member, if any, whose place the joiner would take. */
static baton_result check_room(const baton_session *session, const bt_join *join,
                               const bt_member *replaced) {
    const bt_host *host = session->host;
    bool server = join->kind == BATON_MEMBER_SERVER;
    uint64_t alike = !server && session->self.player;
    for (size_t i = 0; i < host->members.count; i++) {
        const bt_member *member = bt_member_at(host, i);
        alike += member != replaced && (member->kind == BATON_MEMBER_SERVER) == server;
    }
    if (alike >= (server ? MAX_STANDBYS : session->rules.max_players)) {
        return BT_FAIL(BATON_ERROR_LIMIT, "the session is full: its limit is %llu %s%s.",
                       (unsigned long long)alike, server ? "standby" : "player",
                       alike == 1 ? "" : "s");
    }
    return BATON_OK;
}

static baton_result check_keys(const baton_session *session, const bt_caller *caller,
                               const bt_join *join) {
    if (bt_is_own_key(session, &caller->key)) {
        return BT_FAIL(BATON_ERROR_DENIED, "the host is playing under the same key. Give each "
                                           "player a secret, or a data folder, of their own.");
    }
    if (join->kind == BATON_MEMBER_SERVER &&
        !bt_verify(&session->rules.standby_key, &join->standby_proof, BT_STANDBY_PURPOSE,
                   &caller->key, sizeof caller->key)) {
        return BT_FAIL(BATON_ERROR_DENIED, "a standby needs the same standby key as the host.");
    }
    return BATON_OK;
}

/* A member that has the joiner's seat or key is the same player, somewhere else. */
static baton_result make_way(baton_session *session, const bt_join *join,
                             const bt_applicant *joiner) {
    static const char reason[] = "the same player joined from elsewhere";
    baton_entity seat = joiner->seating.own;
    if (seat == session->self.seat) {
        return BT_FAIL(BATON_ERROR_DENIED, "the host is playing under the same account.");
    }
    bt_member *member = bt_members_of_seat(session->host, seat);
    if (!member) member = bt_members_of_key(session->host, &joiner->person.key);
    BT_TRY(check_room(session, join, member));
    bool has_player = bt_books_number(&session->books, seat, BT_SEAT_PLAYER) != 0;
    if (!seat || (!has_player && join->kind != BATON_MEMBER_SERVER)) {
        BT_TRY(bt_seats_make_room(session, &joiner->person));
    }
    if (member) bt_member_oust(session, member, BT_CLOSE_ENDED, reason);
    member = bt_members_of_key(session->host, &joiner->person.key);
    if (member) bt_member_oust(session, member, BT_CLOSE_ENDED, reason);
    return BATON_OK;
}

static baton_result seat_joiner(baton_session *session, const bt_caller *caller,
                                const bt_join *join, const bt_applicant *joiner,
                                bt_member **member) {
    const bt_books *books = &session->books;
    baton_entity seat = baton_exists(books->world, joiner->seating.own) ? joiner->seating.own : 0;
    BT_TRY(bt_seats_take(session, &joiner->person, &seat));
    baton_entity marks = bt_books_number(books, seat, BT_SEAT_MARKS);
    bool returning = bt_books_number(books, marks, BT_MARKS_PROCESS) == caller->process;
    bt_marks_claim(books, marks, caller->process, join->last_sent);
    *member = bt_members_add(session, session->host, seat);
    if (!*member) return BATON_ERROR_MEMORY;
    /* A newcomer's ids must not be lost in a takeover once it has been told them. One that has them
     * already does not wait: confirmation may need its vote. */
    if (!returning) (*member)->admitted_tick = bt_ticker_open_tick(&session->ticker);
    return BATON_OK;
}

/* A process that missed the word that it was sent away is told again. */
static bool turn_away_ousted(baton_session *session, const bt_caller *caller, baton_entity seat) {
    const bt_books *books = &session->books;
    baton_entity marks = bt_books_number(books, seat, BT_SEAT_MARKS);
    if (bt_books_number(books, marks, BT_MARKS_OUSTED) != caller->process) return false;
    bt_door_close(session, caller->link,
                  (uint8_t)bt_books_number(books, marks, BT_MARKS_OUSTED_CODE),
                  bt_books_text(books, seat, BT_SEAT_REASON));
    return true;
}

/* The schema comes after the policy, since a difference is told in the game's own names. */
static baton_result add_member(baton_session *session, const bt_caller *caller, const bt_join *join,
                               bt_member **member) {
    bt_applicant joiner;
    BT_TRY(check_keys(session, caller, join));
    BT_TRY(bt_screening_identify(session, caller, join, &joiner));
    if (turn_away_ousted(session, caller, joiner.seating.own)) return BATON_PENDING;
    BT_TRY(bt_screening_check(session, caller, join, &joiner));
    BT_TRY(bt_world_compare_schema(session->world, join->schema, "the host", "the joiner"));
    BT_TRY(make_way(session, join, &joiner));
    return seat_joiner(session, caller, join, &joiner, member);
}

/* PENDING means that there is no more to do until the next JOIN. */
static baton_result admit(baton_session *session, bt_caller caller, const bt_join *join) {
    bt_member *member = bt_members_of_key(session->host, &caller.key);
    if (!member || member->process != caller.process) {
        BT_TRY(add_member(session, &caller, join, &member));
    }
    if (member->link && member->link != caller.link) {
        bt_door_close(session, member->link, BT_CLOSE_UNWANTED, "");
    }
    member->seen_us = session->now_us;
    bt_member_link(session, member, bt_callers_of_link(&session->callers, caller.link));
    /* With the line in hand, a joiner finds the successor if this host dies before the welcome. */
    if (!member->present) bt_send_proof(session, caller.link);
    return BATON_OK;
}

bool bt_door_on_join(baton_session *session, bt_caller *caller, bt_reader *reader) {
    bt_join join = bt_read_join(reader);
    if (!bt_reader_done(reader)) return false;
    if (!session->host || bt_host_is_parked(session)) {
        bt_send_sighting(session, caller->link);
        return true;
    }
    bt_member *member = caller->member;
    if (member && !member->welcome) {
        /* Its admission may wait as long as an heir's load, and neither end should give up. */
        member->seen_us = session->now_us;
        bt_send_sighting(session, caller->link);
        return true;
    }
    bool welcome_is_coming = member && member->welcome > join.last_welcome;
    bool too_soon = session->now_us - caller->joined_us < MIN_JOIN_INTERVAL_US;
    if (welcome_is_coming || too_soon) return true;
    caller->joined_us = session->now_us;

    bt_link_id link = caller->link;
    baton_result result = admit(session, *caller, &join);
    if (result == BATON_ERROR_MEMORY) {
        session->short_of_memory = true;
    } else if (result != BATON_OK && result != BATON_PENDING) {
        bt_log(&session->logger, BATON_LOG_INFO, "session", "%s was refused: %s",
               bt_mark_name(join.name).text, baton_error_text());
        bt_door_close(session, link, BT_CLOSE_REFUSED, baton_error_text());
    }
    return true;
}
