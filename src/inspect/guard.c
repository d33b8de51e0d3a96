#include "inspect/guard.h"

#include "kit/refuse.h"

#include <baton/inspector.h>
#include <baton/udp.h>

#include <string.h>

baton_result bt_guard_check_token(const char *token, const baton_address *address) {
    static const char allowed[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~";
    if (!token) {
        if (baton_address_is_loopback(address)) return BATON_OK;
        char text[BATON_ADDRESS_TEXT_BYTES];
        return bt_refuse(BATON_ERROR_ARGUMENT,
                         "%s is not loopback, so the inspector needs a token there.",
                         baton_address_format(address, text, sizeof text));
    }
    size_t length = strlen(token);
    if (length >= BATON_MIN_TOKEN_BYTES && length <= BATON_MAX_TOKEN_BYTES &&
        strspn(token, allowed) == length) {
        return BATON_OK;
    }
    return bt_refuse(BATON_ERROR_ARGUMENT,
                     "the inspector's token must be %d to %d letters, digits or \"-._~\". This one "
                     "has %zu bytes%s.",
                     BATON_MIN_TOKEN_BYTES, BATON_MAX_TOKEN_BYTES, length,
                     strspn(token, allowed) == length ? "" : ", and other characters");
}

/* NULL unless `text` starts with `prefix`. */
static const char *after(const char *text, const char *prefix) {
    return text && strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* Its time does not depend on how much of the offer is right. */
static bool is_token(const char *token, const char *offer) {
    if (!offer) return false;
    size_t length = strlen(token);
    size_t offered = strlen(offer);
    size_t difference = length ^ offered;
    for (size_t i = 0; i < offered; i++) difference |= (uint8_t)(offer[i] ^ token[i % length]);
    return difference == 0;
}

static bool carries(const bt_call_in *call, const char *token) {
    return is_token(token, after(bt_call_header(call, "Authorization"), "Bearer ")) ||
           is_token(token, bt_call_argument(call, "token"));
}

/* Only browsers send these two headers. A proxy in front may have added TLS. */
static bool is_from_elsewhere(const bt_call_in *call, const char *host, bt_exposure exposure) {
    const char *origin = bt_call_header(call, "Origin");
    if (origin) {
        const char *name = after(origin, "http://");
        if (!name) name = after(origin, "https://");
        if (!name || strcmp(name, host) != 0) return true;
    }
    const char *site = bt_call_header(call, "Sec-Fetch-Site");
    return exposure == BT_EXPOSES_GAME && site && strcmp(site, "same-origin") != 0 &&
           strcmp(site, "none") != 0;
}

bool bt_guard_admits(const char *token, const bt_call_in *call, bt_exposure exposure,
                     bt_call_out *refusal) {
    const char *host = bt_call_header(call, "Host");
    if (!host || (!*token && !baton_address_text_is_loopback(host))) {
        *refusal = bt_say(BT_HTTP_FORBIDDEN, "Without a token, the inspector answers only to the "
                                             "Host localhost, or a loopback address.");
    } else if (is_from_elsewhere(call, host, exposure)) {
        *refusal = bt_say(BT_HTTP_FORBIDDEN, "The inspector does not answer other web pages.");
    } else if (*token && exposure != BT_EXPOSES_NOTHING && !carries(call, token)) {
        *refusal = bt_say(BT_HTTP_UNAUTHORISED, "The inspector needs its token, as ?token=TOKEN or "
                                                "as the header Authorization: Bearer TOKEN.");
    } else {
        return true;
    }
    return false;
}
