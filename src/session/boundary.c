/* A boundary is two counters in the books. Each machine raises its own events when they change, so
 * a takeover, which changes neither, is no boundary. */
#include "session/boundary.h"

#include "base/error.h"
#include "session/avatars.h"
#include "session/names.h"
#include "session/state.h"
#include "world/levels.h"

#include <baton/containers.h>
#include <baton/flow.h>

baton_result baton_new_run(baton_session *session) {
    BT_TRY(bt_require_host(session, "start a new run"));
    session->host->boundary.new_run = true;
    return BATON_OK;
}

baton_result baton_travel(baton_session *session, const char *scene) {
    BT_TRY(bt_require_host(session, "travel"));
    bt_boundary *boundary = &session->host->boundary;
    BT_TRY(bt_copy_name(boundary->scene, sizeof boundary->scene, scene, "a scene's name"));
    boundary->travel = true;
    return BATON_OK;
}

const char *baton_scene(const baton_session *session) {
    return session ? session->news.scene : "";
}

static baton_lifetime lifetime_ended_by(const bt_boundary *boundary) {
    return boundary->new_run ? BATON_LIFETIME_RUN : BATON_LIFETIME_SCENE;
}

bool bt_boundary_take_clearing(baton_session *session, baton_event *event) {
    if (!session->host || !session->ticker.running) return false;
    bt_boundary *boundary = &session->host->boundary;
    if (boundary->announced || !(boundary->new_run || boundary->travel)) return false;
    boundary->announced = true;
    event->kind = BATON_EVENT_CLEARING;
    event->number = lifetime_ended_by(boundary);
    return true;
}

static baton_result count_up(const bt_books *books, bt_entry entry) {
    return bt_record_set_number(books, entry, bt_record_number(books, entry) + 1);
}

static baton_result cross(baton_session *session, const bt_boundary *boundary) {
    const bt_books *books = &session->books;
    baton_entity record = bt_books_record(books);
    BT_TRY(bt_world_clear(session->world, lifetime_ended_by(boundary)));
    if (boundary->travel) {
        BT_TRY(bt_books_set_text(books, record, BT_RECORD_SCENE, boundary->scene));
        BT_TRY(count_up(books, BT_RECORD_TRAVELS));
    }
    BT_TRY(bt_world_enter(session->world, bt_books_text(books, record, BT_RECORD_SCENE)));
    BT_TRY(bt_avatars_deal(session));
    if (!boundary->new_run) return BATON_OK;
    BT_TRY(baton_clear(session->world, record, books->fields[BT_RECORD_TIMERS]));
    return count_up(books, BT_RECORD_RUN);
}

void bt_boundary_cross(baton_session *session) {
    bt_host *host = session->host;
    if (!host->boundary.announced) return;
    bt_world_begin_handler(session->world);
    bool crossed = cross(session, &host->boundary) == BATON_OK;
    bt_world_end_handler(session->world, crossed);
    if (crossed) {
        host->boundary = (bt_boundary){0};
        host->boundary_tick = session->ticker.tick;
    } else {
        session->short_of_memory = true;
    }
}
