/* The forms are the relay room's. */
#include "session/invitation.h"

#include "base/error.h"
#include "base/sized.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static baton_result read_region(const char *text, char *region) {
    *region = (char)(text[0] >= 'a' && text[0] <= 'z' ? text[0] - 'a' + 'A' : text[0]);
    if (*region >= 'A' && *region <= 'Z' && !text[1]) return BATON_OK;
    return BT_FAIL(BATON_ERROR_ARGUMENT, "a region is one letter from A to Z, not \"%.20s\".",
                   text);
}

static baton_result choose_relay(const baton_lobby_config *config, bt_relay_name *relay) {
    if (!config->relay) {
        return BT_FAIL(BATON_ERROR_ARGUMENT, "a lobby needs a relay, and none is named.");
    }
    char region = 0;
    if (config->region) BT_TRY(read_region(config->region, &region));
    return bt_choose_relay(config->relay, region, relay);
}

/* The host's name is the transport's to judge, when it is dialled. */
static baton_result check_port(const char *address) {
    const char *colon = strrchr(address, ':');
    const char *digits = colon ? colon + 1 : "";
    unsigned long port = digits[strspn(digits, "0123456789")] ? 0 : strtoul(digits, NULL, 10);
    if (port >= 1 && port <= UINT16_MAX) return BATON_OK;
    return BT_FAIL(BATON_ERROR_ARGUMENT, "the relay \"%s\" needs a port from 1 to 65535.", address);
}

baton_result bt_read_invite(const baton_lobby_config *config, const char *text, bt_invite *invite) {
    *invite = (bt_invite){0};
    BT_TRY(text ? bt_parse_invite(text, config->relay, invite)
                : choose_relay(config, &invite->relay));
    return check_port(invite->relay.address);
}

bool baton_is_invite(const char *text) {
    return text && bt_is_invite(text);
}

baton_result baton_find_relay(const baton_lobby_config *config, const char *invite, char *address,
                              size_t capacity) {
    BT_REQUIRE(address);
    baton_lobby_config ours = {0};
    if (config) BT_TRY(bt_sized_read(&ours, sizeof ours, config, "baton_lobby_config"));
    bt_invite found;
    BT_TRY(bt_read_invite(&ours, invite, &found));
    (void)snprintf(address, capacity, "%s", found.relay.address);
    return BATON_OK;
}
