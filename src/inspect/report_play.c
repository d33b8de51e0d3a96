/* The figures of prediction and rollback. The page puts them into words. */
#include "inspect/reports.h"

#include <baton/match.h>
#include <baton/players.h>

static json_t *describe_inputs(baton_session *session) {
    json_t *inputs = json_array();
    for (size_t i = 0; baton_is_host(session) && i < baton_player_count(session); i++) {
        baton_player player = baton_player_at(session, i);
        baton_prediction_status status = {.size = sizeof status};
        if (player == baton_me(session) || baton_get_prediction_status(session, player, &status)) {
            continue;
        }
        json_array_append_new(inputs,
                              json_pack("{so so si si so so}", "player", bt_page_id(player), "name",
                                        bt_page_player_name(session, player), "buffered",
                                        (int)status.buffered, "waited", (int)status.waited,
                                        "starved", bt_page_count(status.starved), "dropped",
                                        bt_page_count(status.dropped)));
    }
    return inputs;
}

static bool has_predicted_type(const baton_schema *schema) {
    baton_type_config config = {.size = sizeof config};
    for (baton_type type = 1; type <= baton_schema_type_count(schema); type++) {
        (void)baton_schema_describe_type(schema, type, &config);
        if (config.mode == BATON_MODE_PREDICTED) return true;
    }
    return false;
}

static json_t *describe_prediction(baton_session *session) {
    baton_prediction_status own = {.size = sizeof own};
    if (!has_predicted_type(baton_session_schema(session)) ||
        baton_get_prediction_status(session, baton_me(session), &own)) {
        return json_null();
    }
    return json_pack("{so so so so si si si so}", "ticks", bt_page_count(own.ticks), "corrections",
                     bt_page_count(own.corrections), "rerunTicks", bt_page_count(own.rerun_ticks),
                     "withdrawn", bt_page_count(own.withdrawn), "ahead", (int)own.ahead,
                     "lastDepth", (int)own.last_depth, "maxDepth", (int)own.max_depth, "inputs",
                     describe_inputs(session));
}

static json_t *describe_players(baton_session *session, const baton_match_status *match) {
    json_t *players = json_array();
    for (uint32_t i = 0; i < match->player_count; i++) {
        const baton_match_player *each = &match->players[i];
        json_array_append_new(players,
                              json_pack("{so so sb so so so}", "player", bt_page_id(each->player),
                                        "name", bt_page_player_name(session, each->player),
                                        "isSelf", each->player == baton_me(session), "lateTicks",
                                        bt_page_count(each->late_ticks), "guessedTicks",
                                        bt_page_count(each->guessed_ticks), "stalledTicks",
                                        bt_page_count(each->stalled_ticks)));
    }
    return players;
}

static json_t *describe_checksum(uint64_t tick, uint32_t checksum) {
    if (!tick) return json_null();
    return json_pack("{so so}", "tick", bt_page_count(tick), "value",
                     json_sprintf("%08x", (unsigned)checksum));
}

static json_t *describe_match(baton_session *session) {
    baton_match_status match = {.size = sizeof match};
    if (baton_get_match_status(session, &match) || !match.running) return json_null();
    return json_pack(
        "{sb sb so si so so so so so si si sf sf so so so}", "playing", match.playing != 0,
        "stalled", match.stalled != 0, "awaited", bt_page_player_name(session, match.awaited),
        "inputDelay", (int)match.input_delay, "tick", bt_page_count(match.tick), "confirmedTick",
        bt_page_count(match.confirmed_tick), "rollbacks", bt_page_count(match.rollbacks), "stalls",
        bt_page_count(match.stalls), "desyncs", bt_page_count(match.desyncs), "lastDepth",
        (int)match.last_depth, "maxDepth", (int)match.max_depth, "meanDepth", match.mean_depth,
        "guessedShare", match.guessed_share, "agreed",
        describe_checksum(match.checked_tick, match.agreed_checksum), "own",
        describe_checksum(match.own_checksum_tick, match.own_checksum), "players",
        describe_players(session, &match));
}

baton_result bt_report_play(baton_inspector *inspector, const bt_call_in *call, json_t **report) {
    (void)call;
    *report = json_pack("{so so so}", "nowUs", bt_page_count(inspector->now_us), "prediction",
                        describe_prediction(inspector->session), "match",
                        describe_match(inspector->session));
    return BATON_OK;
}
