#include "demo/trade.h"

#include <string.h>

#include <baton/baton.h>

static const char too_few_coins[] = "too few coins";

static baton_value integer(int64_t value) {
    return (baton_value){.kind = BATON_KIND_INT, .as.integer = value};
}

static baton_result read_runs(const game *rules, baton_player sender, int64_t number,
                              int64_t *runs) {
    baton_value key = integer(number);
    baton_value entry;
    baton_result result = baton_map_get(rules->world, sender, rules->ledger, &key, &entry, 1);
    *runs = result == BATON_OK ? entry.as.integer : 0;
    return result == BATON_ERROR_NOT_FOUND ? BATON_OK : result;
}

static baton_result count_run(const game *rules, baton_player sender, int64_t number) {
    int64_t runs;
    TRY(read_runs(rules, sender, number, &runs));
    baton_value key = integer(number);
    baton_value entry = integer(runs + 1);
    return baton_map_set(rules->world, sender, rules->ledger, &key, &entry, 1);
}

static baton_result add_coins(const game *rules, baton_player player, int64_t change,
                              int64_t *coins) {
    TRY(baton_get_int(rules->world, player, rules->coins, coins));
    *coins += change;
    return baton_set_int(rules->world, player, rules->coins, *coins);
}

baton_result trade_run(const game *rules, baton_session *session, const baton_event *request) {
    trade asked;
    if (request->length != sizeof asked) return baton_refuse(session, "that is not a trade");
    memcpy(&asked, request->data, sizeof asked);
    if (asked.coins < 1 || asked.coins > STARTING_COINS)
        return baton_refuse(session, "that is not a sum to trade");

    /* Write first and look afterwards: a refusal undoes all three writes. */
    int64_t coins;
    TRY(count_run(rules, request->player, asked.number));
    TRY(add_coins(rules, asked.to, asked.coins, &coins));
    TRY(add_coins(rules, request->player, -asked.coins, &coins));
    return coins < 0 ? baton_refuse(session, too_few_coins) : BATON_OK;
}

trade_fate trade_fate_of(const baton_event *reply) {
    if (reply->outcome == BATON_OUTCOME_CONFIRMED) return TRADE_CONFIRMED;
    bool refused =
        reply->outcome == BATON_OUTCOME_FAILED && strcmp(reply->text, too_few_coins) == 0;
    return refused ? TRADE_REFUSED : TRADE_IN_DOUBT;
}

baton_result trade_read_account(const game *rules, baton_player player, account *read) {
    read->player = player;
    for (int64_t number = 0; number < MAX_TRADES; number++) {
        int64_t runs;
        TRY(read_runs(rules, player, number, &runs));
        read->runs[number] = runs > UINT8_MAX ? UINT8_MAX : (uint8_t)runs;
    }
    return baton_get_int(rules->world, player, rules->coins, &read->coins);
}
