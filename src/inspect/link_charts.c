#include "inspect/link_charts.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIGURES = 5,
    /* The members whose links are sampled at once. A larger party takes turns. */
    IDLE_SAMPLES = 9,
    BUSY_SAMPLES = 128,
    STEPS_BETWEEN_DROPS = 64
};

typedef struct sample {
    uint32_t step; /* A place in the ring that has another step's sample is a gap. */
    uint32_t figures[FIGURES];
} sample;

typedef struct bt_link_chart {
    baton_member member;
    uint64_t step;
    char name[BATON_MAX_NAME_BYTES + 1];
    sample samples[BT_CHART_LENGTH];
} chart;

/* Members come in the same order each time, so the search starts where the last one ended. */
static chart *find(const bt_link_charts *charts, baton_member member, size_t *place) {
    for (size_t tried = 0; tried < charts->count; tried++, ++*place) {
        if (*place >= charts->count) *place = 0;
        if (charts->charts[*place]->member == member) return charts->charts[(*place)++];
    }
    return NULL;
}

static chart *add(bt_link_charts *charts, const baton_session *session, baton_member member) {
    baton_member_info info = {.size = sizeof info};
    if (charts->count == BT_MAX_CHARTS || baton_describe_member(session, member, &info))
        return NULL;
    chart *made = calloc(1, sizeof *made);
    if (!made) return NULL;
    made->member = member;
    memcpy(made->name, info.name, sizeof made->name);
    charts->charts[charts->count++] = made;
    return made;
}

static void drop_empty(bt_link_charts *charts) {
    size_t kept = 0;
    for (size_t i = 0; i < charts->count; i++) {
        if (charts->charts[i]->step + BT_CHART_LENGTH > charts->step) {
            charts->charts[kept++] = charts->charts[i];
        } else {
            free(charts->charts[i]);
        }
    }
    charts->count = kept;
}

static void take_sample(bt_link_charts *charts, const baton_session *session, baton_member member) {
    baton_link_figures link = {.size = sizeof link};
    if (baton_describe_member_link(session, member, 0, NULL, &link) != BATON_OK) return;
    chart *found = find(charts, member, &charts->place);
    if (!found) found = add(charts, session, member);
    if (!found) return;
    found->step = charts->step;
    found->samples[charts->step % BT_CHART_LENGTH] =
        (sample){(uint32_t)charts->step,
                 {bt_page_narrow(link.round_trip_us), bt_page_narrow(link.jitter_us),
                  (uint32_t)(link.loss * 1e6), bt_page_narrow(link.sent_bytes_per_s),
                  bt_page_narrow(link.received_bytes_per_s)}};
}

void bt_link_charts_sample(bt_link_charts *charts, const baton_session *session, uint64_t now_us,
                           bool is_visited) {
    uint64_t step = (now_us / BT_CHART_STEP_US) + 1;
    if (step == charts->step || (!is_visited && step % 2 == 0)) return;
    charts->step = step;
    size_t most = is_visited ? BUSY_SAMPLES : IDLE_SAMPLES;
    baton_member member = baton_next_member(session, charts->after);
    if (!member) member = baton_next_member(session, 0);
    for (; member && most > 0; most--, member = baton_next_member(session, member)) {
        take_sample(charts, session, member);
        charts->after = member;
    }
    if (step % STEPS_BETWEEN_DROPS == 1) drop_empty(charts);
}

void bt_link_charts_clear(bt_link_charts *charts) {
    while (charts->count) free(charts->charts[--charts->count]);
}

json_t *bt_link_charts_list_gone(const bt_link_charts *charts, const baton_session *session) {
    json_t *list = json_array();
    for (size_t i = 0; i < charts->count; i++) {
        const chart *each = charts->charts[i];
        if (baton_next_member(session, each->member - 1) == each->member) continue;
        json_array_append_new(
            list, json_pack("{so ss}", "id", bt_page_id(each->member), "name", each->name));
    }
    return list;
}

json_t *bt_link_charts_report(const bt_link_charts *charts, baton_member member,
                              uint64_t after_us) {
    size_t place = 0;
    const chart *found = find(charts, member, &place);
    json_t *report = json_array();
    uint64_t step = charts->step > BT_CHART_LENGTH ? charts->step - BT_CHART_LENGTH + 1 : 1;
    for (; found && step <= charts->step; step++) {
        const sample *taken = &found->samples[step % BT_CHART_LENGTH];
        uint64_t at_us = (step - 1) * BT_CHART_STEP_US;
        if (taken->step != (uint32_t)step || at_us <= after_us) continue;
        json_t *row = json_pack("[o]", bt_page_count(at_us));
        for (size_t i = 0; i < FIGURES; i++) {
            json_array_append_new(row, bt_page_count(taken->figures[i]));
        }
        json_array_append_new(report, row);
    }
    return report;
}
