/* The game's answer is only noted, and the joiner is told to ask again. So every check is made
 * afresh at the moment of admission, and no link closes under the game's feet. */
#include "session/knocks.h"

#include "base/error.h"
#include "base/text.h"
#include "session/courier.h"
#include "session/door.h"
#include "session/names.h"
#include "session/state.h"

#include <baton/door.h>

#include <string.h>

static bt_knock *find(const baton_session *session, bt_link_id link) {
    for (size_t i = 0; i < session->knocks.count; i++) {
        if (session->knocks.items[i].link == link) return &session->knocks.items[i];
    }
    return NULL;
}

bool bt_knocks_has(const baton_session *session, bt_link_id link) {
    return find(session, link) != NULL;
}

static void send_pending(baton_session *session, bt_link_id link, bool decided) {
    bt_write_u8(bt_compose(session, BT_MESSAGE_PENDING), decided);
    bt_post(session, link, BT_CHANNEL_UNRELIABLE);
}

static bool is_same(const bt_person *a, const bt_person *b) {
    return a->kind == b->kind && strcmp(a->account, b->account) == 0 &&
           strcmp(a->name, b->name) == 0;
}

baton_result bt_knocks_ask(baton_session *session, bt_link_id link, bt_person *person) {
    const bt_knock *knock = find(session, link);
    if (!knock) {
        bt_knock fresh = {.link = link, .since_us = session->now_us, .person = *person};
        return BT_PUSH(&session->allocator, session->knocks, fresh) ? BATON_PENDING
                                                                    : BATON_ERROR_MEMORY;
    }
    if (!is_same(&knock->person, person)) {
        return BT_FAIL(BATON_ERROR_DENIED, "the joiner changed its identity while it waited.");
    }
    if (knock->stage == BT_KNOCK_REFUSED) return BT_FAIL(BATON_ERROR_DENIED, "%s", knock->reason);
    if (knock->stage == BT_KNOCK_ADMITTED) {
        *person = knock->person;
        return BATON_OK;
    }
    if (session->now_us - knock->since_us >= session->rules.gates_us) {
        return BT_FAIL(BATON_ERROR_DENIED, "the host did not let this player in within %g s.",
                       (double)session->rules.gates_us / 1e6);
    }
    send_pending(session, link, false);
    return BATON_PENDING;
}

void bt_knocks_sweep(baton_session *session) {
    bt_knocks *knocks = &session->knocks;
    uint64_t longest_us = session->rules.gates_us + session->rules.timeout_us;
    size_t kept = 0;
    for (size_t i = 0; i < knocks->count; i++) {
        const bt_caller *caller = bt_callers_of_link(&session->callers, knocks->items[i].link);
        bool waiting = caller && !caller->member && session->host;
        if (waiting && session->now_us - knocks->items[i].since_us < longest_us) {
            knocks->items[kept++] = knocks->items[i];
        }
    }
    knocks->count = kept;
}

bool bt_knocks_take(baton_session *session, baton_event *event) {
    for (size_t i = 0; i < session->knocks.count && baton_is_host(session); i++) {
        bt_knock *knock = &session->knocks.items[i];
        if (knock->stage != BT_KNOCK_UNTOLD) continue;
        knock->stage = BT_KNOCK_TOLD;
        event->kind = BATON_EVENT_KNOCK;
        event->request = knock->link;
        event->text = knock->person.name;
        return true;
    }
    return false;
}

static baton_result require_knock(const baton_session *session, uint64_t number, bt_knock **knock) {
    BT_TRY(bt_require_host(session, "answer a knock"));
    *knock = find(session, number);
    if (*knock && (*knock)->stage == BT_KNOCK_TOLD) return BATON_OK;
    return BT_FAIL(BATON_ERROR_STALE, "knock %llu has been answered, or its joiner has gone.",
                   (unsigned long long)number);
}

static void decide(baton_session *session, bt_knock *knock, bt_knock_stage stage) {
    knock->stage = stage;
    bt_door_expect_join(session, knock->link);
    send_pending(session, knock->link, true);
}

baton_result baton_describe_knock(baton_session *session, uint64_t knock, baton_player_info *info) {
    bt_knock *found;
    BT_TRY(require_knock(session, knock, &found));
    return bt_person_describe(&found->person, false, info);
}

baton_result baton_admit(baton_session *session, uint64_t knock, const char *tier) {
    bt_knock *found;
    BT_TRY(require_knock(session, knock, &found));
    if (tier) BT_TRY(bt_copy_name(found->person.tier, sizeof found->person.tier, tier, "a tier"));
    decide(session, found, BT_KNOCK_ADMITTED);
    return BATON_OK;
}

baton_result baton_turn_away(baton_session *session, uint64_t knock, const char *reason) {
    bt_knock *found;
    BT_TRY(require_knock(session, knock, &found));
    if (!reason || !*reason) reason = "the host did not let this player in.";
    bt_copy_printable(found->reason, sizeof found->reason, reason, strlen(reason));
    decide(session, found, BT_KNOCK_REFUSED);
    return BATON_OK;
}
