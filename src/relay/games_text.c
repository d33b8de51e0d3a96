/* Game keys as an operator writes them, one to a line:
 *
 *     NAME KEY [players=N] [lobbies=N] [revoked]
 *
 * A key is a secret, and a line with a fault may have it anywhere, so no error quotes the line. */
#include "base/error.h"
#include "base/text.h"
#include "relay/lobby.h"
#include "relay/state.h"
#include "relay/words.h"

#include <string.h>

enum {
    MOST_GAMES = 4096
};

static baton_result parse_ceiling(bt_words digits, const char *name, uint32_t *ceiling) {
    if (*ceiling != UINT32_MAX) return BT_FAIL(BATON_ERROR_DATA, "%s= is given twice.", name);
    bool good = digits.length >= 1 && digits.length <= 9;
    *ceiling = 0;
    for (size_t i = 0; good && i < digits.length; i++) {
        good = digits.text[i] >= '0' && digits.text[i] <= '9';
        if (good) *ceiling = *ceiling * 10 + (uint32_t)(digits.text[i] - '0');
    }
    if (good) return BATON_OK;
    return BT_FAIL(BATON_ERROR_DATA, "%s= needs a whole number of up to 9 digits, as in %s=100.",
                   name, name);
}

static baton_result parse_options(bt_words options, baton_game_usage *usage) {
    for (size_t place = 3; options.length > 0; place++) {
        bt_words word = bt_take_first_word(&options);
        if (bt_take_prefix(&word, "players=")) {
            BT_TRY(parse_ceiling(word, "players", &usage->max_players));
        } else if (bt_take_prefix(&word, "lobbies=")) {
            BT_TRY(parse_ceiling(word, "lobbies", &usage->max_lobbies));
        } else if (bt_take_prefix(&word, "revoked") && word.length == 0) {
            usage->revoked = 1;
        } else {
            return BT_FAIL(BATON_ERROR_DATA, "word %zu is not players=N, lobbies=N or revoked.",
                           place);
        }
    }
    return BATON_OK;
}

static bool is_option(bt_words word) {
    return bt_take_prefix(&word, "players=") || bt_take_prefix(&word, "lobbies=") ||
           (bt_take_prefix(&word, "revoked") && word.length == 0);
}

static baton_result parse_game(const baton_relay *relay, bt_words line, bt_game *game) {
    bt_words name = bt_take_first_word(&line);
    bt_words key = bt_take_first_word(&line);
    if (key.length == 0 || is_option(key)) {
        return BT_FAIL(BATON_ERROR_DATA, "there is no key. Write NAME KEY, then any options.");
    }
    if (name.length >= BATON_GAME_NAME_BYTES || !bt_is_printable(name.text, name.length)) {
        return BT_FAIL(BATON_ERROR_DATA, "the name is not printable UTF-8 of up to %d bytes.",
                       BATON_GAME_NAME_BYTES - 1);
    }
    if (key.length > BATON_MAX_GAME_KEY_BYTES || !bt_is_printable(key.text, key.length)) {
        return BT_FAIL(BATON_ERROR_DATA, "the key is not printable UTF-8 of up to %d bytes.",
                       BATON_MAX_GAME_KEY_BYTES);
    }
    *game = (bt_game){.id = bt_relay_hash(relay, key.text, key.length),
                      .usage = {.max_lobbies = UINT32_MAX, .max_players = UINT32_MAX}};
    memcpy(game->usage.name, name.text, name.length);
    return parse_options(line, &game->usage);
}

static baton_result add_game(baton_relay *relay, bt_words line, bt_games *games) {
    bt_game game;
    BT_TRY(parse_game(relay, line, &game));
    const baton_game_usage *twin = bt_games_usage(games, game.id);
    if (twin != &games->unlisted) {
        return BT_FAIL(BATON_ERROR_DATA, "the key is already that of \"%s\".", twin->name);
    }
    if (games->list.count == MOST_GAMES) {
        return BT_FAIL(BATON_ERROR_LIMIT, "a relay takes at most %d game keys.", MOST_GAMES);
    }
    const baton_game_usage *before = bt_games_usage(&relay->games, game.id);
    if (before != &relay->games.unlisted) {
        game.usage.lobbies_opened = before->lobbies_opened;
        game.usage.joins = before->joins;
        game.usage.refusals = before->refusals;
        game.usage.bytes_forwarded = before->bytes_forwarded;
    }
    bool added =
        bt_id_map_put(&relay->allocator, &games->places, game.id, (uint32_t)games->list.count) &&
        BT_PUSH(&relay->allocator, games->list, game);
    return added ? BATON_OK : BATON_ERROR_MEMORY;
}

baton_result baton_relay_set_game_keys(baton_relay *relay, const char *text, size_t length) {
    BT_REQUIRE(relay);
    bt_games games = {.required = text != NULL};
    bt_listed_lines lines = bt_listed_lines_of(text ? (bt_words){text, length} : bt_words_of(NULL));
    for (bt_words line; bt_next_line(&lines, &line);) {
        baton_result result = add_game(relay, line, &games);
        if (result == BATON_OK) continue;
        bt_games_free(&relay->allocator, &games);
        return BT_FAIL(result, "line %zu: %s", lines.number, baton_error_text());
    }
    for (size_t i = 0; i < relay->lobbies.entries.count; i++) {
        const bt_lobby *lobby = relay->lobbies.entries.items[i].object;
        baton_game_usage *usage = bt_games_usage(&games, lobby->game);
        usage->lobbies++;
        usage->players += (uint32_t)lobby->members.count;
    }
    bt_games_free(&relay->allocator, &relay->games);
    relay->games = games;
    return BATON_OK;
}
