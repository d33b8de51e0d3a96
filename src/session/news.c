/* Turning what has changed into events, one at a time and in a fixed order. */
#include "session/news.h"

#include "base/text.h"
#include "session/state.h"
#include "world/levels.h"

#include <string.h>

void bt_news_free(baton_session *session) {
    if (session->play) bt_hooks_of(session->play)->destroy(session->play);
    bt_free(&session->allocator, session->news.roster.entries.items);
    bt_free(&session->allocator, session->news.tallies.told.items);
    bt_id_map_free(&session->allocator, &session->news.unseen);
}

/* baton_receive refuses to go on while half the ring is unread, so it cannot overflow in a game
 * that checks its results. */
void bt_news_post(baton_session *session, baton_event_kind kind, baton_player player,
                  uint64_t number) {
    bt_news *news = &session->news;
    if (news->bulletin_count == BT_MAX_BULLETINS) return;
    size_t place = (news->first_bulletin + news->bulletin_count++) % BT_MAX_BULLETINS;
    news->bulletins[place] = (bt_bulletin){kind, player, number};
}

void bt_news_post_hold(baton_session *session) {
    if (session->news.holding || !session->news.started) return;
    session->news.holding = true;
    bt_news_post(session, BATON_EVENT_HOLD, 0, 0);
}

void bt_news_post_side(baton_session *session) {
    bool adrift = bt_line_is_adrift(&session->proof.line);
    if (session->news.adrift == adrift || !session->news.started) return;
    session->news.adrift = adrift;
    bt_news_post(session, adrift ? BATON_EVENT_ADRIFT : BATON_EVENT_SETTLED, 0, 0);
}

bool bt_news_take_bulletin(baton_session *session, baton_event *event) {
    bt_news *news = &session->news;
    if (news->bulletin_count == 0) return false;
    const bt_bulletin *bulletin = &news->bulletins[news->first_bulletin];
    event->kind = bulletin->kind;
    event->player = bulletin->player;
    event->number = bulletin->number;
    news->first_bulletin = (news->first_bulletin + 1) % BT_MAX_BULLETINS;
    news->bulletin_count--;
    return true;
}

static const char *keep_text(bt_news *news, const char *text) {
    bt_copy_printable(news->text, sizeof news->text, text, strlen(text));
    return news->text;
}

static void copy_scene(baton_session *session) {
    const char *scene =
        bt_books_text(&session->books, bt_books_record(&session->books), BT_RECORD_SCENE);
    bt_copy_printable(session->news.scene, sizeof session->news.scene, scene, strlen(scene));
}

/* The run and scene that a machine starts in are no news. */
void bt_news_start(baton_session *session) {
    bt_news *news = &session->news;
    if (news->started) return;
    news->started = true;
    news->run = bt_record_number(&session->books, BT_RECORD_RUN);
    news->travels = bt_record_number(&session->books, BT_RECORD_TRAVELS);
    copy_scene(session);
    bt_ticker_restart(&session->ticker, session->rules.tick_rate_hz, session->now_us);
    bt_news_post_side(session);
}

static bool take_own_arrival(baton_session *session, baton_event *event) {
    bt_news *news = &session->news;
    uint64_t visits = bt_books_number(&session->books, session->self.seat, BT_SEAT_VISITS);
    if (news->seat == session->self.seat && news->visits == visits) return false;
    news->seat = session->self.seat;
    news->visits = visits;
    bt_news_start(session);
    bt_roster_preview(&session->allocator, &news->roster, &session->books);
    event->kind = BATON_EVENT_JOINED;
    event->player = session->self.player;
    return session->self.player || !session->host;
}

bool bt_news_take_roster(baton_session *session, baton_event *event) {
    bt_news *news = &session->news;
    const bt_books *books = &session->books;
    if (news->visits && bt_roster_is_current(&news->roster, books)) return false;
    if (!bt_is_seated(session)) {
        if (news->started || !session->gates.count || !session->gates.arrived_us) return false;
        bt_news_start(session);
        event->kind = BATON_EVENT_ARRIVED;
        return true;
    }

    bt_roster_entry leaver;
    if (bt_roster_take_leaver(&news->roster, books, &leaver)) {
        const char *reason = bt_books_text(books, leaver.seat, BT_SEAT_REASON);
        event->kind = BATON_EVENT_PLAYER_LEFT;
        event->player = leaver.player;
        event->text = keep_text(news, *reason ? reason : "they are not in the new host's world");
        if (session->host) session->host->leaver = leaver.player;
        bt_world_show_waiting_notices(session->world);
        return true;
    }
    if (!take_own_arrival(session, event)) {
        event->kind = BATON_EVENT_PLAYER_JOINED;
        if (!bt_roster_take_joiner(&session->allocator, &news->roster, books, &event->player)) {
            return false;
        }
    }
    /* No sooner, so that a first host's game can choose owners when it hears CREATED. */
    if (session->host && bt_world_deal_avatar(session->world, event->player) != BATON_OK) {
        session->short_of_memory = true;
    }
    return true;
}

static uint64_t record_revision(const baton_session *session) {
    return bt_world_type_revision(session->world, session->books.types[BT_BOOK_RECORD]);
}

static bool has_boundary(const baton_session *session) {
    const bt_news *news = &session->news;
    return news->record_revision != record_revision(session) &&
           (news->run != bt_record_number(&session->books, BT_RECORD_RUN) ||
            news->travels != bt_record_number(&session->books, BT_RECORD_TRAVELS));
}

static bool take_boundary(baton_session *session, baton_event *event) {
    bt_news *news = &session->news;
    if (!has_boundary(session)) {
        news->record_revision = record_revision(session);
        return false;
    }
    uint64_t run = bt_record_number(&session->books, BT_RECORD_RUN);
    copy_scene(session);
    if (run != news->run) {
        event->kind = BATON_EVENT_RUN;
        event->number = news->run = run;
    } else {
        event->kind = BATON_EVENT_SCENE;
        event->text = news->scene;
        news->travels = bt_record_number(&session->books, BT_RECORD_TRAVELS);
    }
    return true;
}

/* After a load, an entity that is gone already raises neither of its events. */
static bool passes_unseen(baton_session *session, const bt_notice *notice) {
    bt_news *news = &session->news;
    if (!notice->spawned) {
        bool unseen = bt_id_map_find(&news->unseen, notice->entity) != NULL;
        bt_id_map_remove(&news->unseen, notice->entity);
        return unseen;
    }
    return news->after_load && !bt_world_row(session->world, notice->entity) &&
           bt_id_map_put(&session->allocator, &news->unseen, notice->entity, 0);
}

bool bt_news_tells_of_entities(const baton_session *session) {
    bool in_charge = session->host || session->candidacy.stage == BT_CANDIDACY_WON;
    return session->news.started && (in_charge || !bt_is_loading(session));
}

/* One frame may bring the old scene's despawns and the new one's spawns, and the boundary's own
 * event goes between them. */
bool bt_news_take_world(baton_session *session, baton_event *event) {
    bt_news *news = &session->news;
    if (!bt_news_tells_of_entities(session)) return false;
    bool overdue = false;
    while (!news->held.entity && bt_world_take_notice(session->world, &news->held)) {
        overdue = news->notices_before_boundary > 0;
        news->notices_before_boundary -= overdue;
        if (!passes_unseen(session, &news->held)) break;
        bt_world_end_notice(session->world);
        news->held = (bt_notice){0};
    }
    bool boundary_first = !news->held.entity || (news->held.spawned && !overdue);
    if (boundary_first && take_boundary(session, event)) return true;
    if (!news->held.entity) {
        news->after_load = false;
        return false;
    }
    event->kind = news->held.spawned ? BATON_EVENT_SPAWNED : BATON_EVENT_DESPAWNED;
    event->entity = news->held.entity;
    event->type = news->held.type;
    news->held = (bt_notice){0};
    return true;
}

bool bt_news_take_resumption(baton_session *session, baton_event *event) {
    bt_news *news = &session->news;
    if (!(news->holding || news->regrouping) || bt_is_holding(session)) return false;
    if (news->holding) {
        news->holding = false;
        bt_ticker_restart(&session->ticker, session->rules.tick_rate_hz, session->now_us);
        event->kind = BATON_EVENT_RESUME;
        return true;
    }
    news->regrouping = bt_record_number(&session->books, BT_RECORD_AWAITED) > 0;
    event->kind = BATON_EVENT_REGROUPED;
    return !news->regrouping;
}

bool bt_news_is_current(const baton_session *session) {
    return bt_roster_is_current(&session->news.roster, &session->books) && !has_boundary(session);
}
