/* The session, its members and their links. */
#include "inspect/reports.h"
#include "kit/refuse.h"

#include <baton/flow.h>
#include <baton/impair.h>

enum {
    MEMBERS_A_REPORT = 32
};

static json_t *describe_links(const baton_session *session, baton_member member, uint32_t count) {
    json_t *links = json_array();
    baton_member_link link = {.size = sizeof link};
    baton_link_figures figures = {.size = sizeof figures};
    for (uint32_t i = 0; i < count; i++) {
        if (baton_describe_member_link(session, member, i, &link, &figures) != BATON_OK) break;
        json_array_append_new(links,
                              json_pack("{sb sb so so sf so so so}", "relayed",
                                        link.route == BATON_ROUTE_RELAYED, "carriesPlay",
                                        link.carries_play != 0, "roundTripUs",
                                        bt_page_count(figures.round_trip_us), "jitterUs",
                                        bt_page_count(figures.jitter_us), "loss", figures.loss,
                                        "sent", bt_page_count(figures.sent_bytes_per_s), "received",
                                        bt_page_count(figures.received_bytes_per_s), "silenceUs",
                                        bt_page_count(figures.silence_us)));
    }
    return links;
}

/* Moves `after` on to where the next report is to start, or to 0 at the end. */
static json_t *describe_members(const baton_session *session, baton_member *after) {
    json_t *members = json_array();
    for (int i = 0; i < MEMBERS_A_REPORT && (*after = baton_next_member(session, *after)); i++) {
        baton_member member = *after;
        baton_member_info info = {.size = sizeof info};
        if (baton_describe_member(session, member, &info) != BATON_OK) continue;
        json_array_append_new(
            members,
            json_pack("{so so ss sb sb sb sb si so}", "id", bt_page_id(member), "player",
                      bt_page_id(info.player), "name", info.name, "isSelf", info.is_self != 0,
                      "isHost", info.is_host != 0, "isVoter", info.is_voter != 0, "isGuest",
                      info.kind == BATON_MEMBER_GUEST, "heirPlace", (int)info.heir_place, "links",
                      describe_links(session, member, info.link_count)));
    }
    return members;
}

static json_t *describe_impairment(const baton_session *session) {
    const baton_transport *transport = baton_session_transport(session);
    baton_impairment set = {.size = sizeof set};
    if (!baton_transport_is_impaired(transport) || baton_impair_get(transport, &set)) {
        return json_null();
    }
    return json_pack("{so so sf}", "delayUs", bt_page_count(set.delay_us), "jitterUs",
                     bt_page_count(set.jitter_us), "loss", set.loss);
}

static json_t *describe_status(baton_session *session, const baton_status *status) {
    return json_pack("{ss so so so so ss ss? sb sb sb si si si si}", "phase",
                     bt_phase_name(status->phase), "id",
                     json_sprintf("%016llx", (unsigned long long)status->session_id), "epoch",
                     bt_page_count(status->epoch), "run", bt_page_count(status->run), "tick",
                     bt_page_count(baton_tick(session)), "scene", baton_scene(session), "code",
                     baton_lobby_code(session), "isHost", baton_is_host(session), "adrift",
                     status->adrift != 0, "witnessed", status->witnessed != 0, "voters",
                     (int)status->voters, "awaited", (int)status->awaited, "tickRate",
                     (int)status->tick_rate_hz, "sendRate", (int)status->send_rate_hz);
}

baton_result bt_report_session(baton_inspector *inspector, const bt_call_in *call,
                               json_t **report) {
    baton_session *session = inspector->session;
    baton_status status = {.size = sizeof status};
    uint64_t seen;
    baton_result result = bt_call_number(call, "seen", &seen);
    if (result == BATON_OK) result = baton_get_status(session, &status);
    if (result != BATON_OK) return result;
    baton_member after = 0;
    json_t *members = describe_members(session, &after);
    *report = json_pack(
        "{so so so so so so so so}", "watch", bt_page_id(inspector->watch_id), "nowUs",
        bt_page_count(inspector->now_us), "status", describe_status(session, &status), "members",
        members, "moreAfter", bt_page_id(after), "gone",
        bt_link_charts_list_gone(&inspector->charts, session), "timeline",
        bt_annals_report(&inspector->annals, seen), "impairment", describe_impairment(session));
    return BATON_OK;
}

baton_result bt_report_members(baton_inspector *inspector, const bt_call_in *call,
                               json_t **report) {
    baton_member after;
    baton_result result = bt_call_number(call, "after", &after);
    if (result != BATON_OK) return result;
    json_t *members = describe_members(inspector->session, &after);
    *report = json_pack("{so so}", "members", members, "moreAfter", bt_page_id(after));
    return BATON_OK;
}

baton_result bt_report_chart(baton_inspector *inspector, const bt_call_in *call, json_t **report) {
    uint64_t member;
    uint64_t after_us;
    baton_result result = bt_call_number(call, "member", &member);
    if (result == BATON_OK) result = bt_call_number(call, "afterUs", &after_us);
    if (result == BATON_OK) *report = bt_link_charts_report(&inspector->charts, member, after_us);
    return result;
}

baton_result bt_change_impairment(baton_inspector *inspector, const bt_call_in *call,
                                  json_t **report) {
    baton_transport *transport = baton_session_transport(inspector->session);
    if (!baton_transport_is_impaired(transport)) {
        return bt_refuse(BATON_ERROR_STATE, "this process was not started with impairment.");
    }
    uint64_t delay_us;
    uint64_t jitter_us;
    uint64_t loss_ppm;
    baton_result result = bt_call_number(call, "delayUs", &delay_us);
    if (result == BATON_OK) result = bt_call_number(call, "jitterUs", &jitter_us);
    if (result == BATON_OK) result = bt_call_number(call, "lossPpm", &loss_ppm);
    if (result != BATON_OK) return result;
    baton_impairment wanted = {sizeof wanted, bt_page_narrow(delay_us), bt_page_narrow(jitter_us),
                               (double)loss_ppm / 1e6};
    result = baton_impair_set(transport, &wanted);
    if (result == BATON_OK) *report = describe_impairment(inspector->session);
    return result;
}
