/* The token comes only from the environment, since other users can read a command's words. */
#include "cli/inspecting.h"

#include "cli/commands.h"
#include "cli/console.h"

#include <stdlib.h>

#ifdef BATON_HAS_INSPECT

#include "inspect/http.h"

static bool is_address(const char *text) {
    return bt_http_parse_address(text, &(baton_address){0}) == BATON_OK;
}

static baton_result open_at(const char *address, bool metrics_only, baton_inspector **inspector) {
    const char *token = getenv("BATON_INSPECT_TOKEN");
    if (token && !*token) token = NULL;
    baton_inspector_config config = {
        .size = sizeof config, .address = address, .token = token, .metrics_only = metrics_only};
    baton_result result = baton_inspector_open(&config, inspector);
    const char *url = result == BATON_OK ? baton_inspector_url(*inspector) : "";
    if (*url) {
        bt_note(BATON_LOG_INFO, "%s at %s%s%s", metrics_only ? "metrics are" : "the inspector is",
                url, metrics_only ? "metrics" : "", token ? "?token=$BATON_INSPECT_TOKEN" : "");
    }
    return result;
}

const char *bt_inspecting_open(unsigned port, baton_inspector **inspector, const char **url) {
    char address[16];
    snprintf(address, sizeof address, "%u", port);
    if (!*inspector && open_at(address, false, inspector) != BATON_OK) return baton_error_text();
    *url = baton_inspector_url(*inspector);
    return NULL;
}

void bt_inspecting_follow(baton_inspector *inspector, baton_session *session) {
    if (inspector && baton_inspector_follow(inspector, session) != BATON_OK) {
        bt_note(BATON_LOG_WARNING, "the inspector shows nothing: %s", baton_error_text());
    }
}

void bt_inspecting_follow_relay(baton_inspector *inspector, const baton_relay *relay) {
    baton_inspector_follow_relay(inspector, relay);
}

void bt_inspecting_serve(baton_inspector *inspector) {
    baton_inspector_serve(inspector);
}

void bt_inspecting_stop(baton_inspector *inspector) {
    baton_inspector_close(inspector);
}

#else

static const char absent[] = "this baton was built without the inspector.";

static bool is_address(const char *text) {
    (void)text;
    return false;
}

static baton_result open_at(const char *address, bool metrics_only, baton_inspector **inspector) {
    (void)address, (void)metrics_only, (void)inspector;
    return baton_fail(BATON_ERROR_STATE, absent);
}

const char *bt_inspecting_open(unsigned port, baton_inspector **inspector, const char **url) {
    (void)port, (void)inspector, (void)url;
    return absent;
}

void bt_inspecting_follow(baton_inspector *inspector, baton_session *session) {
    (void)inspector, (void)session;
}

void bt_inspecting_follow_relay(baton_inspector *inspector, const baton_relay *relay) {
    (void)inspector, (void)relay;
}

void bt_inspecting_serve(baton_inspector *inspector) {
    (void)inspector;
}

void bt_inspecting_stop(baton_inspector *inspector) {
    (void)inspector;
}

#endif

int bt_inspecting_start(const char *command, const char *address, bool metrics_only,
                        baton_inspector **inspector) {
    baton_result result = address ? open_at(address, metrics_only, inspector) : BATON_OK;
    if (result == BATON_OK) return BT_EXIT_SUCCESS;
    if (result != BATON_ERROR_ARGUMENT) return bt_fail("--inspect: %s", baton_error_text());
    bool is_about_token = is_address(address); /* No other argument can be wrong. */
    return bt_wrong_call(command, "--inspect: %s%s", baton_error_text(),
                         is_about_token ? " It is taken from BATON_INSPECT_TOKEN." : "");
}
