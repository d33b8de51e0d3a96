/* A relay's counts, and those of each game key. */
#include "inspect/exposition.h"
#include "inspect/metrics.h"

#include <string.h>

typedef struct relay_family {
    const char *count; /* Its name; or with an underscore last, the start of several. */
    const char *name, *help;
} relay_family;

static const relay_family families[] = {
    {"links", "relay_links", "Open control links."},
    {"lobbies", "relay_lobbies", "Open lobbies."},
    {"members", "relay_members", "Members of all lobbies."},
    {"lobbies_opened", "relay_opened_lobbies_total", "Lobbies opened."},
    {"joins", "relay_joins_total", "Joins of a lobby."},
    {"takeovers", "relay_takeovers_total", "Codes that passed to a new host."},
    {"wakes", "relay_wakes_total", "Sleeping servers that were asked for."},
    {"datagrams_forwarded", "relay_forwarded_datagrams_total", "Datagrams passed on."},
    {"bytes_forwarded", "relay_forwarded_bytes_total", "Bytes passed on."},
    {"dropped_", "relay_dropped_datagrams_total", "Datagrams that were not passed on."},
    {"refused_", "relay_refusals_total", "Requests that were refused."},
    {"closed_", "relay_closures_total", "Links and lobbies that the relay ended."}};

static void write_family(bt_prose *out, const baton_relay *relay, const relay_family *wanted) {
    bt_family family = bt_family_begin(out, wanted->name, wanted->help);
    size_t length = strlen(wanted->count);
    bool has_reasons = wanted->count[length - 1] == '_';
    const char *name;
    uint64_t value;
    for (size_t i = 0; (name = baton_relay_count_at(relay, i, &value)); i++) {
        if (strncmp(name, wanted->count, length) != 0 || (name[length] && !has_reasons)) continue;
        bt_family_add(&family, has_reasons ? "reason" : NULL, name + length, value);
    }
}

static void write_games(bt_prose *out, const baton_relay *relay) {
    static const char *const names[][2] = {
        {"relay_game_lobbies", "Open lobbies of a game key."},
        {"relay_game_players", "Players in those lobbies."},
        {"relay_game_opened_lobbies_total", "Lobbies opened with a game key."},
        {"relay_game_joins_total", "Joins of those lobbies."},
        {"relay_game_refusals_total", "Refusals for a game key."},
        {"relay_game_forwarded_bytes_total", "Bytes passed on for a game key."}};
    for (size_t figure = 0; figure < sizeof names / sizeof *names; figure++) {
        bt_family family = bt_family_begin(out, names[figure][0], names[figure][1]);
        baton_game_usage game = {.size = sizeof game};
        for (size_t i = 0; baton_relay_describe_game(relay, i, &game) == BATON_OK; i++) {
            const uint64_t values[] = {game.lobbies, game.players,  game.lobbies_opened,
                                       game.joins,   game.refusals, game.bytes_forwarded};
            bt_family_add(&family, "game", game.name, values[figure]);
        }
    }
}

void bt_write_relay_metrics(bt_prose *out, const baton_relay *relay) {
    for (size_t i = 0; i < sizeof families / sizeof *families; i++) {
        write_family(out, relay, &families[i]);
    }
    write_games(out, relay);
}
