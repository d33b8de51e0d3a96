/* The clock counts ticks, so it is the same on every machine and no wall clock decides anything. */
#include "session/clock.h"

#include "base/error.h"
#include "base/text.h"
#include "session/names.h"
#include "session/state.h"

#include <baton/containers.h>
#include <baton/flow.h>

#include <string.h>

static uint64_t shown_tick(const baton_session *session) {
    return session->host ? session->ticker.tick : session->shown.tick;
}

uint64_t bt_clock_ticks_played(const baton_session *session) {
    return shown_tick(session) - bt_record_number(&session->books, BT_RECORD_UNPLAYED);
}

void bt_clock_skip(baton_session *session, uint64_t ticks) {
    const bt_books *books = &session->books;
    bt_record_set_number(books, BT_RECORD_UNPLAYED,
                         bt_record_number(books, BT_RECORD_UNPLAYED) + ticks);
    bt_record_set_number(books, BT_RECORD_UNCLOCKED,
                         bt_record_number(books, BT_RECORD_UNCLOCKED) + ticks);
}

void bt_clock_resume(baton_session *session, uint64_t clock_us) {
    uint64_t rate_hz = session->rules.tick_rate_hz;
    uint64_t ticks =
        clock_us / 1000000 * rate_hz + (clock_us % 1000000 * rate_hz + 999999) / 1000000;
    bt_record_set_number(&session->books, BT_RECORD_UNCLOCKED, 0 - ticks);
}

static uint64_t clock_ticks(const baton_session *session) {
    uint64_t paused_at = bt_record_number(&session->books, BT_RECORD_PAUSED_AT);
    if (paused_at) return paused_at - 1;
    return shown_tick(session) - bt_record_number(&session->books, BT_RECORD_UNCLOCKED);
}

uint64_t baton_clock_us(const baton_session *session) {
    return session ? clock_ticks(session) * 1000000 / session->rules.tick_rate_hz : 0;
}

bool baton_is_paused(const baton_session *session) {
    return session && bt_record_number(&session->books, BT_RECORD_PAUSED_AT) != 0;
}

baton_result baton_set_paused(baton_session *session, bool paused) {
    BT_TRY(bt_require_host(session, "pause"));
    uint64_t ticks = clock_ticks(session);
    BT_TRY(bt_record_set_number(&session->books, BT_RECORD_UNCLOCKED, shown_tick(session) - ticks));
    return bt_record_set_number(&session->books, BT_RECORD_PAUSED_AT, paused ? ticks + 1 : 0);
}

/* The timers' map, and one key of it. */
typedef struct timer_place {
    baton_world *world;
    baton_entity record;
    baton_field timers;
    baton_value key;
    size_t count;
} timer_place;

static timer_place place_of(const baton_session *session, const char *name) {
    timer_place place = {
        .world = session->world,
        .record = bt_books_record(&session->books),
        .timers = session->books.fields[BT_RECORD_TIMERS],
        .key = {.kind = BATON_KIND_STRING, .length = (uint32_t)strlen(name), .as.data = name}};
    if (place.record) baton_length(place.world, place.record, place.timers, &place.count);
    return place;
}

static bool find_due_us(const timer_place *place, uint64_t *due_us) {
    baton_value due;
    if (!place->count || baton_map_get(place->world, place->record, place->timers, &place->key,
                                       &due, 1) != BATON_OK) {
        return false;
    }
    *due_us = (uint64_t)due.as.integer;
    return true;
}

baton_result baton_set_timer(baton_session *session, const char *name, uint64_t after_us) {
    BT_TRY(bt_require_host(session, "set a timer"));
    bt_name checked;
    BT_TRY(bt_copy_name(checked, sizeof checked, name, "a timer's name"));
    timer_place place = place_of(session, checked);
    uint64_t due_us;
    if (place.count >= BATON_MAX_TIMERS && !find_due_us(&place, &due_us)) {
        return BT_FAIL(BATON_ERROR_LIMIT, "timer \"%s\" would be one more than the limit of %d.",
                       name, BATON_MAX_TIMERS);
    }
    /* At least a microsecond, so that a timer that sets itself waits for the next tick. */
    due_us = baton_clock_us(session) + BT_MAX(BT_MIN(after_us, INT64_MAX / 2), 1);
    baton_value due = {.kind = BATON_KIND_INT, .as.integer = (int64_t)due_us};
    return baton_map_set(place.world, place.record, place.timers, &place.key, &due, 1);
}

baton_result baton_timer_left(const baton_session *session, const char *name, uint64_t *left_us) {
    BT_REQUIRE(session);
    BT_REQUIRE(name);
    BT_REQUIRE(left_us);
    timer_place place = place_of(session, name);
    uint64_t due_us;
    if (!find_due_us(&place, &due_us)) {
        return BT_FAIL(BATON_ERROR_NOT_FOUND, "no timer \"%s\" is set.", name);
    }
    *left_us = due_us - BT_MIN(due_us, baton_clock_us(session));
    return BATON_OK;
}

baton_result baton_cancel_timer(baton_session *session, const char *name) {
    BT_TRY(bt_require_host(session, "cancel a timer"));
    uint64_t left_us;
    BT_TRY(baton_timer_left(session, name, &left_us));
    timer_place place = place_of(session, name);
    return baton_map_remove(place.world, place.record, place.timers, &place.key);
}

/* Leaves `place` at the timer that is due first, and returns when. */
static uint64_t find_earliest(timer_place *place) {
    uint64_t earliest_us = UINT64_MAX;
    timer_place each = *place;
    for (size_t i = 0; i < place->count; i++) {
        uint64_t due_us;
        baton_map_key_at(place->world, place->record, place->timers, i, &each.key);
        if (!find_due_us(&each, &due_us) || due_us >= earliest_us) continue;
        earliest_us = due_us;
        place->key = each.key;
    }
    return earliest_us;
}

/* A timer is removed in the tick of its handler, so a successor has both or neither. */
bool bt_clock_take_timer(baton_session *session, baton_event *event) {
    bt_host *host = session->host;
    if (!host || !session->ticker.running || bt_is_loading(session)) return false;
    uint64_t revision =
        bt_world_type_revision(session->world, session->books.types[BT_BOOK_RECORD]);
    if (revision == host->timers_revision &&
        (host->next_timer_us == UINT64_MAX || host->next_timer_us > baton_clock_us(session))) {
        return false;
    }
    timer_place place = place_of(session, "");
    host->timers_revision = revision;
    host->next_timer_us = find_earliest(&place);
    if (host->next_timer_us > baton_clock_us(session)) return false;

    char *name = session->news.text;
    bt_copy_printable(name, sizeof session->news.text, place.key.as.data, place.key.length);
    if (baton_cancel_timer(session, name) != BATON_OK) return false;
    event->kind = BATON_EVENT_TIMER;
    event->text = name;
    return true;
}
