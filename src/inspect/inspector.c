/* The object, and how it follows a session. */
#include "inspect/guard.h"
#include "inspect/reports.h"
#include "inspect/routes.h"
#include "kit/config.h"
#include "kit/refuse.h"

#include <baton/observer.h>
#include <baton/playtest.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Between two looks at the sockets, with no one connected and with someone. */
    IDLE_US = 250000,
    BUSY_US = 4000,
    REPORTS_A_FRAME = 8,
    STEPS_A_FRAME = 1000
};

/* baton_go_online gives a session another transport, whose clock has its own origin. */
static uint64_t read_clock(baton_inspector *inspector) {
    baton_transport *transport = baton_session_transport(inspector->session);
    uint64_t clock_us = baton_transport_now_us(transport);
    if (transport == inspector->clock) inspector->now_us += clock_us - inspector->clock_us;
    inspector->clock = transport;
    inspector->clock_us = clock_us;
    return inspector->now_us;
}

static void on_event(void *context, baton_session *session, const baton_event *event) {
    baton_inspector *inspector = context;
    if (event->kind == BATON_EVENT_TICK) {
        bt_tick_gaps_note(&inspector->tick_gaps, read_clock(inspector));
    } else if (bt_annals_is_notable(event->kind)) {
        bt_annals_note(&inspector->annals, session, event, read_clock(inspector));
    }
}

static void on_frame(void *context, baton_session *session) {
    baton_inspector *inspector = context;
    uint64_t now_us = read_clock(inspector);
    if (!inspector->metrics_only) {
        bt_link_charts_sample(&inspector->charts, session, now_us, inspector->is_visited);
    }
    if (now_us < inspector->serve_due_us) return;
    if (now_us >= inspector->profiling.until_us) bt_stop_profiling(inspector);
    baton_inspector_serve(inspector);
    inspector->serve_due_us = now_us + (inspector->is_visited ? BUSY_US : IDLE_US);
}

static void forget_session(baton_inspector *inspector) {
    size_t start = offsetof(baton_inspector, session);
    memset((char *)inspector + start, 0, sizeof *inspector - start);
}

static void on_closing(void *context, baton_session *session) {
    (void)session;
    baton_inspector *inspector = context;
    forget_session(inspector);
    if (inspector->closes_with_session) baton_inspector_close(inspector);
}

baton_result baton_inspector_follow(baton_inspector *inspector, baton_session *session) {
    if (!inspector) {
        return bt_refuse(BATON_ERROR_ARGUMENT, "baton_inspector_follow: inspector is NULL.");
    }
    if (session == inspector->session) return BATON_OK;
    if (session) {
        baton_observer observer = {.size = sizeof observer,
                                   .context = inspector,
                                   .event = on_event,
                                   .frame = on_frame,
                                   .closing = on_closing};
        baton_result result = baton_observe(session, &observer);
        if (result != BATON_OK) return result;
    }
    if (inspector->session) {
        bt_stop_profiling(inspector);
        (void)baton_stop_observing(inspector->session, inspector);
        inspector->closes_with_session = false;
    }
    forget_session(inspector);
    inspector->session = session;
    if (session) {
        bt_annals_begin_session(&inspector->annals, read_clock(inspector));
        inspector->watch_id = inspector->clock_us + 1;
    }
    return BATON_OK;
}

static baton_result listen_at(baton_inspector *inspector, baton_address *address) {
    baton_result result = bt_http_listen(&inspector->http, address);
    char text[BATON_ADDRESS_TEXT_BYTES];
    (void)snprintf(inspector->url, sizeof inspector->url, "http://%s/",
                   baton_address_format(address, text, sizeof text));
    return result;
}

baton_result baton_inspector_open(const baton_inspector_config *config,
                                  baton_inspector **inspector) {
    if (!inspector) {
        return bt_refuse(BATON_ERROR_ARGUMENT, "baton_inspector_open: inspector is NULL.");
    }
    baton_inspector_config ours = {0};
    baton_address address;
    baton_result result =
        config ? bt_read_config(&ours, sizeof ours, config, "baton_inspector_config") : BATON_OK;
    if (result == BATON_OK) result = bt_http_parse_address(ours.address, &address);
    if (result == BATON_OK) result = bt_guard_check_token(ours.token, &address);
    if (result != BATON_OK) return result;

    baton_inspector *made = calloc(1, sizeof *made);
    if (!made) return bt_refuse(BATON_ERROR_MEMORY, "there is no memory for the inspector.");
    made->http = (bt_http){.answer = bt_route, .context = made};
    made->metrics_only = ours.metrics_only;
    (void)snprintf(made->token, sizeof made->token, "%s", ours.token ? ours.token : "");
    if (ours.metrics_only || !baton_is_playtest()) result = listen_at(made, &address);
    if (result != BATON_OK) {
        free(made);
        return result;
    }
    *inspector = made;
    return BATON_OK;
}

baton_result baton_inspect(baton_session *session, const baton_inspector_config *config,
                           baton_inspector **inspector) {
    if (!session) return bt_refuse(BATON_ERROR_ARGUMENT, "baton_inspect: session is NULL.");
    baton_inspector *made = NULL;
    baton_result result = baton_inspector_open(config, &made);
    if (!made) return result;
    result = baton_inspector_follow(made, session);
    if (result != BATON_OK) {
        baton_inspector_close(made);
        return result;
    }
    made->closes_with_session = true;
    if (inspector) *inspector = made;
    return BATON_OK;
}

void baton_inspector_follow_relay(baton_inspector *inspector, const baton_relay *relay) {
    if (inspector) inspector->relay = relay;
}

void baton_inspector_serve(baton_inspector *inspector) {
    if (!inspector || !inspector->http.daemon) return;
    inspector->budget = (bt_frame_budget){REPORTS_A_FRAME, STEPS_A_FRAME};
    inspector->is_visited = bt_http_run(&inspector->http);
}

const char *baton_inspector_url(const baton_inspector *inspector) {
    return inspector ? inspector->url : "";
}

void baton_inspector_close(baton_inspector *inspector) {
    if (!inspector) return;
    (void)baton_inspector_follow(inspector, NULL);
    bt_http_close(&inspector->http);
    bt_link_charts_clear(&inspector->charts);
    bt_prose_free(&inspector->scratch);
    free(inspector);
}
