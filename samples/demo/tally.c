#include "demo/tally.h"

static void add_progress(tally *run, const report *news) {
    takeover_tally *latest = run->kills ? &run->takeovers[run->kills - 1] : NULL;
    int64_t tick = news->as.progress.tick;
    if (run->actors[news->actor].killed) {
        /* A host may have played on between its last report to be read and its death. */
        if (latest && latest->victim == news->actor) latest->played_tick = tick;
        return;
    }
    run->host = news->actor;
    run->tick = tick;
    if (news->kind == REPORT_TOOK_OVER && latest && !latest->taken_over) {
        latest->taken_over = true;
        latest->successor = news->actor;
        latest->held_tick = tick;
    }
}

static void add_pause(tally *run, const report *news) {
    if (run->kills == 0) return;
    uint64_t *pause_us = &run->takeovers[run->kills - 1].pause_us[news->actor];
    if (*pause_us < news->as.pause_us) *pause_us = news->as.pause_us;
}

void tally_add(tally *run, const report *news) {
    actor_tally *from = &run->actors[news->actor];
    switch (news->kind) {
    case REPORT_HOSTING: snprintf(run->address, sizeof run->address, "%.63s", news->as.text); break;
    case REPORT_JOINED: from->player = news->as.player; break;
    case REPORT_PLAYED:
    case REPORT_TOOK_OVER: add_progress(run, news); break;
    case REPORT_RESUMED: add_pause(run, news); break;
    case REPORT_ASKED:
        from->trades[news->as.asked.number] = news->as.asked;
        from->fates[news->as.asked.number] = TRADE_OPEN;
        break;
    case REPORT_ANSWERED: {
        trade_fate *fate = &from->fates[news->as.answer.number];
        *fate = *fate == TRADE_OPEN ? news->as.answer.fate : TRADE_IN_DOUBT;
        break;
    }
    case REPORT_AUDIT:
        from->audited = true;
        from->books = news->as.books;
        break;
    case REPORT_FAULT:
        if (run->fault[0]) break;
        snprintf(run->fault, sizeof run->fault, "%s: %s", actor_name(news->actor), news->as.text);
        break;
    case REPORT_HOLDING:
    case REPORT_ADRIFT: break;
    }
}

void tally_kill_host(tally *run) {
    run->takeovers[run->kills++] = (takeover_tally){.victim = run->host, .played_tick = run->tick};
    run->actors[run->host].killed = true;
    for (size_t i = 0; i < ACTORS; i++) run->actors[i].audited = false;
}

bool tally_has_resumed(const tally *run) {
    if (run->kills == 0) return true;
    const takeover_tally *latest = &run->takeovers[run->kills - 1];
    for (size_t i = 0; i < ACTORS; i++) {
        if (!run->actors[i].killed && !latest->pause_us[i]) return false;
    }
    return latest->taken_over;
}

bool tally_survivors_agree(const tally *run) {
    const audit *first = NULL;
    for (const actor_tally *each = run->actors; each < run->actors + ACTORS; each++) {
        if (each->killed) continue;
        if (!first) first = &each->books;
        if (!each->audited || each->books.checksum != first->checksum) return false;
    }
    return true;
}

size_t tally_count_trades(const tally *run, trade_fate fate) {
    size_t count = 0;
    for (size_t i = 0; i < ACTORS; i++) {
        for (size_t number = 0; number < MAX_TRADES; number++) {
            if (run->actors[i].fates[number] == fate) count++;
        }
    }
    return count;
}
