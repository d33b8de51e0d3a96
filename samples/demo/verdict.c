#include "demo/verdict.h"

#include <math.h>

enum {
    ALL_COINS = ACTORS * STARTING_COINS
};

static bool survived(const tally *run, size_t index, size_t kill) {
    for (size_t i = 0; i <= kill; i++) {
        if (run->takeovers[i].victim == index) return false;
    }
    return true;
}

static uint64_t longest_pause_us(const tally *run, size_t kill) {
    uint64_t longest_us = 0;
    for (size_t i = 0; i < ACTORS; i++) {
        uint64_t pause_us = run->takeovers[kill].pause_us[i];
        if (!pause_us && survived(run, i, kill)) return 0;
        if (longest_us < pause_us) longest_us = pause_us;
    }
    return longest_us;
}

static void judge_pauses(const tally *run, verdict *judged) {
    judged->kept[PROMISE_SHORT_PAUSES] = true;
    for (size_t kill = 0; kill < KILLS; kill++) {
        uint64_t pause_us = longest_pause_us(run, kill);
        judged->pause_us[kill] = pause_us;
        if (!pause_us || pause_us > MAX_PAUSE_MS * 1000) judged->kept[PROMISE_SHORT_PAUSES] = false;
    }
}

static void judge_answers(const tally *run, verdict *judged) {
    judged->sent = ACTORS * MAX_TRADES - tally_count_trades(run, TRADE_UNSENT);
    judged->confirmed = tally_count_trades(run, TRADE_CONFIRMED);
    judged->refused = tally_count_trades(run, TRADE_REFUSED);
    for (const actor_tally *sender = run->actors; sender < run->actors + ACTORS; sender++) {
        for (size_t number = 0; number < MAX_TRADES; number++) {
            if (sender->killed && sender->fates[number] == TRADE_OPEN) judged->orphaned++;
        }
    }
    judged->unanswered = judged->sent - judged->confirmed - judged->refused - judged->orphaned;
    judged->kept[PROMISE_ANSWERED] = judged->unanswered == 0;
}

/* A player that the world has forgotten has no coins, and none of its trades ran. */
static const account *account_of(const audit *books, baton_player player) {
    static const account forgotten = {0};
    for (size_t i = 0; i < ACTORS; i++) {
        if (books->accounts[i].player == player) return &books->accounts[i];
    }
    return &forgotten;
}

static bool ran_as_told(trade_fate fate, unsigned runs) {
    if (fate == TRADE_CONFIRMED) return runs == 1;
    return fate == TRADE_UNSENT || fate == TRADE_REFUSED ? runs == 0 : runs <= 1;
}

static void judge_ledger(const tally *run, const audit *books, verdict *judged) {
    size_t applied = 0;
    size_t misapplied = 0;
    for (const actor_tally *sender = run->actors; sender < run->actors + ACTORS; sender++) {
        const uint8_t *runs = account_of(books, sender->player)->runs;
        for (size_t number = 0; number < MAX_TRADES; number++) {
            applied += runs[number];
            if (!ran_as_told(sender->fates[number], runs[number])) misapplied++;
        }
    }
    if (misapplied < judged->misapplied) return;
    judged->applied = applied;
    judged->misapplied = misapplied;
}

static int64_t coins_by_ledger(const tally *run, const audit *books, baton_player player) {
    int64_t coins = STARTING_COINS;
    for (const actor_tally *sender = run->actors; sender < run->actors + ACTORS; sender++) {
        const uint8_t *runs = account_of(books, sender->player)->runs;
        for (size_t number = 0; number < MAX_TRADES; number++) {
            const trade *asked = &sender->trades[number];
            if (sender->player == player) coins -= asked->coins * runs[number];
            if (asked->to == player) coins += asked->coins * runs[number];
        }
    }
    return coins;
}

static void judge_coins(const tally *run, const audit *books, verdict *judged) {
    size_t wrong = 0;
    for (size_t i = 0; i < ACTORS; i++) {
        baton_player player = run->actors[i].player;
        if (account_of(books, player)->coins != coins_by_ledger(run, books, player)) wrong++;
    }
    if (judged->wrong_purses < wrong) judged->wrong_purses = wrong;
    if (books->coins != ALL_COINS) judged->coins = books->coins;
}

static void judge_frame(const frame_match *match, frame_match *worst) {
    if (match->strays >= worst->strays) {
        worst->strays = match->strays;
        worst->walkers = match->walkers;
    }
    worst->worst_m = fmax(worst->worst_m, match->worst_m);
}

static void judge_audits(const tally *run, verdict *judged) {
    bool all_in = true;
    judged->coins = ALL_COINS;
    for (const actor_tally *each = run->actors; each < run->actors + ACTORS; each++) {
        if (each->killed) continue;
        if (!each->audited) all_in = false;
        judge_ledger(run, &each->books, judged);
        judge_coins(run, &each->books, judged);
        judge_frame(&each->books.last_frame, &judged->last_frame);
        judged->worst_ever_m = fmax(judged->worst_ever_m, each->books.worst_ever_m);
        judged->state_bytes += each->books.state_bytes;
        judged->entity_updates += each->books.entity_updates;
    }
    judged->kept[PROMISE_EXACTLY_ONCE] = all_in && judged->misapplied == 0;
    judged->kept[PROMISE_COINS] = all_in && judged->coins == ALL_COINS && !judged->wrong_purses;
    judged->kept[PROMISE_LAST_FRAME] = all_in && judged->last_frame.strays == 0 &&
                                       judged->last_frame.worst_m <= MAX_ERROR_MM / 1000.0;
}

verdict verdict_judge(const tally *run) {
    verdict judged = {0};
    judged.kept[PROMISE_FINISHED] = run->kills == KILLS && !run->fault[0];
    judged.kept[PROMISE_AGREEMENT] = tally_survivors_agree(run);
    judge_pauses(run, &judged);
    judge_answers(run, &judged);
    judge_audits(run, &judged);
    return judged;
}

bool verdict_passes(const verdict *judged) {
    for (promise each = 0; each < PROMISES; each++) {
        if (!judged->kept[each]) return false;
    }
    return true;
}
