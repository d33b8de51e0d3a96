/* The checks are for getting in, not for staying in. A process that comes back to its seat after a
 * takeover or an outage is held only to the bans, so an expired claim or a changed password cannot
 * lock a player out in mid-game. */
#include "session/screening.h"

#include "base/address.h"
#include "base/error.h"
#include "base/log.h"
#include "session/bans.h"
#include "session/claim.h"
#include "session/courier.h"
#include "session/door.h"
#include "session/policy.h"
#include "session/state.h"

#include <string.h>

enum {
    RETURN_WITHIN_US = 300 * 1000000
};

static baton_result apply_claim(const baton_session *session, bt_span text,
                                bt_applicant *applicant) {
    const bt_books *books = &session->books;
    bt_person *person = &applicant->person;
    bt_span issuers = bt_books_bytes(books, bt_books_record(books), BT_RECORD_ISSUERS);
    if (!text.length || !issuers.length || person->kind == BATON_MEMBER_SERVER) return BATON_OK;
    bt_account_claim claim;
    BT_TRY(bt_account_claim_read(text, issuers, &claim));
    if (!bt_key_equal(&claim.key, &person->key)) {
        return BT_FAIL(BATON_ERROR_DENIED, "the claim was made for another player's key.");
    }
    if (!bt_policy_has_audience(books, claim.audience)) {
        return BT_FAIL(BATON_ERROR_DENIED, "the claim was made for \"%s\", not for this session.",
                       claim.audience);
    }
    uint64_t now_s = session->rules.unix_time_us / 1000000;
    applicant->expired_s = now_s - BT_MIN(now_s, claim.expires_unix_s);
    memcpy(person->account, claim.id, sizeof claim.id);
    memcpy(person->account_name, claim.name, sizeof claim.name);
    memcpy(person->tier, claim.tier, sizeof claim.tier);
    return BATON_OK;
}

static baton_result check_expiry(const bt_applicant *applicant) {
    if (!applicant->expired_s) return BATON_OK;
    return BT_FAIL(BATON_ERROR_DENIED, "the claim expired %llu s ago. Get a new one.",
                   (unsigned long long)applicant->expired_s);
}

/* Who someone is without a claim. Only a transport gives `address`, and never the joiner. */
static bt_person person_at(const baton_address *address, const bt_key *key, const bt_join *join) {
    bt_person person = {.key = *key, .kind = join->kind};
    memcpy(person.name, join->name, sizeof join->name);
    if (bt_steam_id_of(address) && join->kind != BATON_MEMBER_SERVER) {
        baton_address_format(address, person.account, sizeof person.account);
    }
    return person;
}

/* A host that began offline has an anonymous seat, whatever transport it then opened. */
static void keep_first_seat(const bt_books *books, const bt_caller *caller, bt_person *person) {
    bt_person anonymous = {.key = person->key};
    baton_entity seat = bt_seats_find(books, &anonymous).own;
    baton_entity marks = bt_books_number(books, seat, BT_SEAT_MARKS);
    if (seat && bt_books_number(books, marks, BT_MARKS_PROCESS) == caller->process) {
        person->account[0] = '\0';
    }
}

static bool is_returning(const baton_session *session, const bt_caller *caller, baton_entity seat) {
    const bt_books *books = &session->books;
    baton_entity marks = bt_books_number(books, seat, BT_SEAT_MARKS);
    if (bt_books_number(books, marks, BT_MARKS_PROCESS) != caller->process) return false;
    bt_person last = bt_seat_person(books, seat);
    return bt_key_equal(&last.key, &caller->key) && last.kind != BATON_MEMBER_SERVER &&
           bt_seat_empty_us(session, seat) < RETURN_WITHIN_US;
}

/* And one that began offline as a Steam id has that seat, whatever transport it then opened. */
static void keep_steam_seat(const baton_session *session, const bt_caller *caller,
                            bt_person *person) {
    static const char prefix[] = "steam:";
    baton_entity seat = bt_seats_find(&session->books, person).alias;
    if (!seat || person->kind == BATON_MEMBER_SERVER || !is_returning(session, caller, seat))
        return;
    bt_person last = bt_seat_person(&session->books, seat);
    if (strncmp(last.account, prefix, strlen(prefix)) != 0) return;
    memcpy(person->account, last.account, sizeof last.account);
}

baton_result bt_screening_identify(const baton_session *session, const bt_caller *caller,
                                   const bt_join *join, bt_applicant *applicant) {
    bt_link_info link;
    if (!bt_describe_link(session, caller->link, &link)) link = (bt_link_info){0};
    *applicant = (bt_applicant){.person = person_at(&link.peer_address, &caller->key, join)};
    applicant->unclaimed = applicant->person;
    if (applicant->person.account[0]) {
        keep_first_seat(&session->books, caller, &applicant->person);
    } else {
        keep_steam_seat(session, caller, &applicant->person);
    }
    BT_TRY(apply_claim(session, join->claim, applicant));
    applicant->seating = bt_seats_find(&session->books, &applicant->person);
    return BATON_OK;
}

bt_person bt_screening_founder(baton_session *session) {
    bt_join join = {.kind = session->self.kind};
    const bt_key *key = &session->self.identity.key;
    memcpy(join.name, session->self.name, sizeof join.name);
    bt_credentials_show(&session->credentials, key, &join);
    baton_address own;
    baton_transport_address(session->transport, &own);
    bt_person unclaimed = person_at(&own, key, &join);
    bt_applicant founder = {.person = unclaimed};
    if (apply_claim(session, join.claim, &founder) == BATON_OK &&
        check_expiry(&founder) == BATON_OK) {
        return founder.person;
    }
    bt_log(&session->logger, BATON_LOG_WARNING, "session", "this player is %s: %s",
           unclaimed.account[0] ? bt_mark_name(unclaimed.account).text : "anonymous",
           baton_error_text());
    session->credentials.claim[0] = '\0';
    return unclaimed;
}

/* Leaving one's claim at home is no way round a ban, and nor is one that hides a Steam id. */
static baton_result check_bans(const bt_books *books, const bt_applicant *applicant) {
    BT_TRY(bt_bans_check(books, &applicant->person));
    if (applicant->unclaimed.account[0]) BT_TRY(bt_bans_check(books, &applicant->unclaimed));
    if (!applicant->seating.alias) return BATON_OK;
    bt_person alias = bt_seat_person(books, applicant->seating.alias);
    return bt_bans_check(books, &alias);
}

static baton_result check_lists(const bt_books *books, const bt_person *person) {
    if (bt_policy_demands(books, BT_DEMAND_IDENTITY) && !person->account[0]) {
        return BT_FAIL(BATON_ERROR_DENIED,
                       "this session requires a verified identity. Sign in, and present a claim.");
    }
    if (bt_policy_lists(books, BT_RECORD_DENIED, person)) {
        return BT_FAIL(BATON_ERROR_DENIED, "this player is on the session's deny list.");
    }
    if (!bt_policy_demands(books, BT_DEMAND_LISTING) ||
        bt_policy_lists(books, BT_RECORD_ALLOWED, person)) {
        return BATON_OK;
    }
    bt_id_text key;
    bt_key_to_text(&person->key, key);
    return BT_FAIL(BATON_ERROR_DENIED, "the id %s is not on the session's allow list.",
                   person->account[0] ? bt_mark_name(person->account).text : key);
}

static baton_result check_password(baton_session *session, const bt_caller *caller,
                                   const bt_join *join) {
    const bt_identity *self = &session->self.identity;
    bt_password password;
    if (!bt_policy_password(&session->books, &password)) return BATON_OK;
    if (join->password == BT_PASSWORD_NONE) {
        return BT_FAIL(BATON_ERROR_DENIED, "this session needs a password.");
    }
    if (join->password == BT_PASSWORD_ANSWERED) {
        bool right = bt_password_check(&password, self, &caller->key, &join->answer);
        return right ? BATON_OK : BT_FAIL(BATON_ERROR_DENIED, "the password is wrong.");
    }
    bt_challenge challenge = bt_password_challenge(&password, self, &caller->key);
    bt_write_bytes(bt_compose(session, BT_MESSAGE_CHALLENGE), &challenge, sizeof challenge);
    bt_post(session, caller->link, BT_CHANNEL_UNRELIABLE);
    bt_door_expect_join(session, caller->link);
    return BATON_PENDING;
}

baton_result bt_screening_check(baton_session *session, const bt_caller *caller,
                                const bt_join *join, bt_applicant *applicant) {
    const bt_books *books = &session->books;
    BT_TRY(check_bans(books, applicant));
    if (join->kind == BATON_MEMBER_SERVER) return BATON_OK;
    if (is_returning(session, caller, applicant->seating.own)) {
        applicant->person = bt_seat_person(books, applicant->seating.own);
        return BATON_OK;
    }
    BT_TRY(check_expiry(applicant));
    BT_TRY(check_lists(books, &applicant->person));
    BT_TRY(check_password(session, caller, join));
    if (!bt_policy_demands(books, BT_DEMAND_KNOCK)) return BATON_OK;
    return bt_knocks_ask(session, caller->link, &applicant->person);
}
