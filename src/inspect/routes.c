#include "inspect/routes.h"

#include "inspect/assets.h"
#include "inspect/guard.h"
#include "inspect/reports.h"

#include <baton/status.h>

#include <string.h>

typedef struct api_route {
    const char *method, *path;
    baton_result (*report)(baton_inspector *inspector, const bt_call_in *call, json_t **report);
} api_route;

static const api_route api[] = {
    {"GET", "/api/session", bt_report_session}, {"GET", "/api/members", bt_report_members},
    {"GET", "/api/chart", bt_report_chart},     {"GET", "/api/traffic", bt_report_traffic},
    {"GET", "/api/types", bt_report_types},     {"GET", "/api/entities", bt_report_entities},
    {"GET", "/api/entity", bt_report_entity},   {"GET", "/api/sizes", bt_report_sizes},
    {"GET", "/api/play", bt_report_play},       {"POST", "/api/impairment", bt_change_impairment}};

static const char no_memory[] = "There is no memory for the answer.";

static const api_route *find_api(const char *path) {
    for (size_t i = 0; i < sizeof api / sizeof *api; i++) {
        if (strcmp(api[i].path, path) == 0) return &api[i];
    }
    return NULL;
}

static const bt_embedded_file *find_asset(const char *path) {
    if (*path != '/') return NULL;
    return bt_find_embedded(bt_assets, path[1] ? path + 1 : "index.html");
}

static bool is_page(const bt_embedded_file *asset) {
    return strstr(asset->name, ".html") != NULL;
}

static bt_call_out answer_asset(const bt_embedded_file *asset) {
    const char *media_type = "text/javascript; charset=utf-8";
    if (strstr(asset->name, ".css")) media_type = "text/css; charset=utf-8";
    if (is_page(asset)) media_type = "text/html; charset=utf-8";
    return (bt_call_out){BT_HTTP_OK, media_type, asset->bytes, asset->length, false};
}

static unsigned status_of(baton_result result) {
    if (result == BATON_ERROR_ARGUMENT) return BT_HTTP_BAD_REQUEST;
    if (result == BATON_ERROR_NOT_FOUND || result == BATON_ERROR_STALE) return BT_HTTP_NOT_FOUND;
    return result == BATON_ERROR_MEMORY ? BT_HTTP_FAULT : BT_HTTP_CONFLICT;
}

/* The game may have given jansson an allocator of its own, so the text is gathered in ours. */
static int gather(const char *bytes, size_t length, void *prose) {
    bt_prose_add(prose, bytes, length);
    return ((const bt_prose *)prose)->failed ? -1 : 0;
}

static bt_call_out answer_api(baton_inspector *inspector, const api_route *route,
                              const bt_call_in *call) {
    if (!inspector->session) return bt_say(BT_HTTP_UNAVAILABLE, "There is no session just now.");
    json_t *report = NULL;
    baton_result result = route->report(inspector, call, &report);
    if (result != BATON_OK) return bt_say(status_of(result), baton_error_text());
    bt_prose body = {0};
    bool whole = report && json_dump_callback(report, gather, &body,
                                              JSON_COMPACT | JSON_REAL_PRECISION(15)) == 0;
    json_decref(report);
    if (whole) return (bt_call_out){BT_HTTP_OK, "application/json", body.data, body.length, true};
    bt_prose_free(&body);
    return bt_say(BT_HTTP_FAULT, no_memory);
}

static bt_call_out answer_metrics(baton_inspector *inspector) {
    bt_prose body = {0};
    bt_write_metrics(&body, inspector);
    if (!body.failed) {
        return (bt_call_out){BT_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", body.data,
                             body.length, true};
    }
    bt_prose_free(&body);
    return bt_say(BT_HTTP_FAULT, no_memory);
}

/* A restart mends a process that hangs, and so gives no answer, or whose session is over. It would
 * only harm one that holds for its host, or that has play it cannot yet save. */
static bt_call_out answer_health(const baton_inspector *inspector) {
    baton_status status = {.size = sizeof status};
    if (!inspector->session || baton_get_status(inspector->session, &status) != BATON_OK) {
        return inspector->relay ? bt_say(BT_HTTP_OK, "relaying")
                                : bt_say(BT_HTTP_UNAVAILABLE, "no session");
    }
    return bt_say(status.phase == BATON_PHASE_OVER ? BT_HTTP_UNAVAILABLE : BT_HTTP_OK,
                  bt_phase_name(status.phase));
}

bt_call_out bt_route(void *context, const bt_call_in *call) {
    baton_inspector *inspector = context;
    const bt_embedded_file *asset = inspector->metrics_only ? NULL : find_asset(call->path);
    const api_route *route = inspector->metrics_only ? NULL : find_api(call->path);
    bt_exposure exposure = BT_EXPOSES_GAME;
    if (asset) exposure = is_page(asset) ? BT_EXPOSES_PAGE : BT_EXPOSES_NOTHING;
    bt_call_out refusal;
    if (!bt_guard_admits(inspector->token, call, exposure, &refusal)) return refusal;

    bool is_health = strcmp(call->path, "/health") == 0;
    if (!asset && !route && !is_health && strcmp(call->path, "/metrics") != 0) {
        return bt_say(BT_HTTP_NOT_FOUND, inspector->metrics_only
                                             ? "Only /metrics and /health are served here."
                                             : "The page is at /, beside /metrics and /health.");
    }
    const char *method = strcmp(call->method, "HEAD") == 0 ? "GET" : call->method;
    if (strcmp(method, route ? route->method : "GET") != 0) {
        return bt_say(BT_HTTP_WRONG_METHOD, "That route does not take that method.");
    }
    if (asset) return answer_asset(asset);
    if (is_health) return answer_health(inspector);
    if (inspector->budget.reports == 0) {
        return bt_say(BT_HTTP_TOO_MANY, "This frame has answered all that it may. Ask again.");
    }
    inspector->budget.reports--;
    return route ? answer_api(inspector, route, call) : answer_metrics(inspector);
}
