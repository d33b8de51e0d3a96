/* The library reads a relay's name, so a wrong one is found by asking it. */
#include "cli/lobby_options.h"

#include "cli/commands.h"
#include "cli/lines.h"

#include <baton/relay.h>

#include <string.h>

static bool names_a_relay(const char *text, const char *region) {
    baton_lobby_config config = {.size = sizeof config, .relay = text, .region = region};
    char address[1];
    return baton_find_relay(&config, NULL, address, sizeof address) == BATON_OK;
}

static int read_list(bt_lobby_options *options) {
    bt_lines lines;
    bt_lines_open(&lines, options->list_path);
    size_t length = 0;
    for (char *line; (line = bt_lines_next(&lines));) {
        size_t room = sizeof options->list - length;
        if (!names_a_relay(line, NULL)) {
            bt_lines_reject(&lines, "%s", baton_error_text());
        } else if (strlen(line) + 1 >= room) {
            bt_lines_reject(&lines, "the list is over %zu bytes.", sizeof options->list - 1);
        } else {
            length += (size_t)snprintf(options->list + length, room, "%s\n", line);
        }
    }
    if (!bt_lines_close(&lines)) return bt_fail("%s", lines.problem);
    if (length == 0) return bt_fail("\"%s\" names no relay.", options->list_path);
    options->config.relay = options->list;
    return BT_EXIT_SUCCESS;
}

int bt_lobby_options_settle(bt_lobby_options *options, const char *name) {
    baton_lobby_config *config = &options->config;
    config->size = sizeof *config;
    config->relay_only = options->relay_only;
    if (config->game_key && strlen(config->game_key) > BATON_MAX_GAME_KEY_BYTES) {
        return bt_wrong_call(name, "--game-key takes up to %d bytes.", BATON_MAX_GAME_KEY_BYTES);
    }
    if (config->relay && options->list_path) {
        return bt_wrong_call(name, "choose one of --relay and --relays.");
    }
    int status = options->list_path ? read_list(options) : BT_EXIT_SUCCESS;
    if (status || !config->relay || names_a_relay(config->relay, config->region)) return status;
    return bt_wrong_call(name, "%s: %s", options->list_path ? "--relays" : "--relay",
                         baton_error_text());
}
