#include "promises.h"

#include "bans.h"
#include "base/address.h"
#include "interest.h"
#include "matches.h"
#include "rafts.h"
#include "relayed.h"
#include "saves.h"
#include "session/state.h"
#include "timers.h"
#include "transfers.h"

static spell *spell_for(swarm *self, const peer *leader) {
    const bt_line *line = &leader->session->proof.line;
    for (spell *each = self->spells; each < self->spells + self->spell_count; each++) {
        if (each->side == line->side && each->round == line->revision.round) {
            /* No two hosts with a majority share an epoch, which is the round that they won. */
            assert_int_equal(each->term, line->term);
            return each;
        }
    }
    assert_true(self->spell_count < SWARM_MAX_SPELLS);
    if (line->side == line->session_id) assert_int_equal(line->epoch, line->revision.round);
    spell *added = &self->spells[self->spell_count++];
    *added = (spell){.side = line->side, .round = line->revision.round, .term = line->term};
    added->witnessed = bt_proof_last_deed(&leader->session->proof)->signers >> BT_WITNESS_RANK & 1;
    return added;
}

/* A member is an heir once it knows that it is. */
static bool is_holder(const peer *each, const bt_line *line, size_t rank) {
    if (!is_live(each) || each->session->self.ticket != line->voters[rank].ticket) return false;
    return bt_line_holds_world(&each->session->proof.line, bt_own_rank(each->session));
}

static void note_holders(swarm *self, const peer *leader) {
    const bt_line *line = &leader->session->proof.line;
    spell *current = spell_for(self, leader);
    for (size_t rank = 0; rank <= BATON_MAX_HEIRS; rank++) {
        current->holders[rank] = NULL;
        for (size_t i = 0; rank <= line->heir_count && i < self->all->count; i++) {
            const peer *each = &self->all->peers[i];
            if (!is_holder(each, line, rank)) continue;
            current->holders[rank] = each;
            current->processes[rank] = each->process;
        }
    }
    /* The spells that this one follows, or has drifted from, now live on in it. */
    for (spell *each = self->spells; each < current; each++) {
        bool deposed = each->side == current->side && each->round < current->round;
        each->superseded = each->superseded || deposed || each->term == current->term;
    }
}

void promises_after_frame(peer *self) {
    swarm *run = self->party->context;
    const baton_session *session = self->session;
    bool chosen = self == run->all->peers || run->allowed[self - run->all->peers] ||
                  session->rules.heir_policy != BATON_HEIRS_CHOSEN;
    if (self->config.kind == BATON_MEMBER_GUEST ||
        (self->config.kind == BATON_MEMBER_PLAYER && !chosen))
        assert_null(session->mirror.world);
    if (!is_playing(self)) run->idle_ms[self - run->all->peers] = now_ms(run->all);
    interest_after_frame(run, self);
    rafts_after_frame(run, self);
    saves_after_frame(run, self);
    if (!baton_is_host(session)) return;
    note_holders(run, self);
    bans_after_frame(self);
    run->drifted = run->drifted || bt_line_is_adrift(&session->proof.line);
    for (const peer *each = run->all->peers; each < run->all->peers + run->all->count; each++) {
        if (!is_live(each) || !baton_is_host(each->session)) continue;
        run->apart = run->apart || each->session->proof.line.lineage != session->proof.line.lineage;
    }
}

void promises_note_deaths(swarm *self) {
    for (const spell *each = self->spells; each < self->spells + self->spell_count; each++) {
        bool lives = each->superseded;
        for (size_t rank = 0; rank <= BATON_MAX_HEIRS; rank++) {
            const peer *holder = each->holders[rank];
            lives =
                lives || (holder && is_live(holder) && holder->process == each->processes[rank] &&
                          !bt_is_leaving(holder->session));
        }
        self->wiped = self->wiped || !lives;
    }
}

/* One who came by code has no address, and is dialled through the relay. */
static bool knows(const peer *self, const peer *other) {
    const bt_contact *contact =
        bt_contacts_find(&self->session->contacts, &other->session->self.identity.key);
    return contact && (bt_is_routable(&contact->address) || self->party->relay);
}

static bool can_find_a_host(const swarm *self, const peer *seeker) {
    for (const peer *each = self->all->peers; each < self->all->peers + self->all->count; each++) {
        if (!is_playing(each) || now_ms(self->all) < self->idle_ms[each - self->all->peers] + 2000)
            continue;
        if (knows(seeker, each)) return true;
    }
    return false;
}

static void check_reply(const swarm *run, const peer *self, const baton_event *event) {
    bool cut_off = bt_is_over(self->session);
    for (size_t i = 0; i < run->all->market.order_count; i++) {
        const market_order *order = &run->all->market.orders[i];
        if (order->buyer != self->session || order->request != event->request) continue;
        /* With a majority there is only the confirmation, or the game's own refusal. */
        bool certain =
            event->outcome == BATON_OUTCOME_CONFIRMED || event->outcome == BATON_OUTCOME_FAILED;
        assert_true(certain || cut_off || run->drifted);
    }
}

bool promises_on_event(peer *self, const baton_event *event) {
    swarm *run = self->party->context;
    uint64_t *newest_run = &run->runs[self - run->all->peers];
    bans_on_event(run, self, event);
    transfers_on_event(run, self, event);
    matches_on_event(run, self, event);
    interest_on_event(run, self, event);
    rafts_on_event(run, self, event);
    if (event->kind == BATON_EVENT_ADRIFT) run->drifted = true;
    if (event->kind == BATON_EVENT_TIMER) timers_on_fired(self, event->text);
    if (event->kind == BATON_EVENT_REPLY) check_reply(run, self, event);
    if (event->kind == BATON_EVENT_JOINED || baton_is_host(self->session)) *newest_run = 0;
    if (event->kind == BATON_EVENT_RUN && !baton_is_host(self->session) && !self->view.holding) {
        /* A member is shown a run only once it is confirmed, so none is ever taken back. */
        assert_true(event->number > *newest_run || run->drifted);
        *newest_run = event->number;
    }
    /* No one gives up on a session that it could have reached for seconds. */
    bool long_healed = run->healed_ms && now_ms(run->all) > run->healed_ms + 8000;
    if (event->kind == BATON_EVENT_ENDED && long_healed && !run->readdressed) {
        assert_false(can_find_a_host(run, self));
    }
    return saves_on_event(run, self, event);
}

static peer *host_of_term(const swarm *self, uint64_t term) {
    for (peer *each = self->all->peers; each < self->all->peers + self->all->count; each++) {
        if (is_live(each) && baton_is_host(each->session) && status_of(each).term == term)
            return each;
    }
    return NULL;
}

/* Two sides can meet only if the host of one that is adrift knows someone on the other, or is told
 * of them by the relay. */
static bool should_have_met(const swarm *self, const peer *adrift, const peer *other) {
    baton_status ours = status_of(adrift);
    baton_status theirs = status_of(other);
    if (ours.term == theirs.term || ours.lineage != theirs.lineage) return false;
    if (!ours.adrift && !theirs.adrift) return true;
    if (ours.adrift && relayed_share_code(self, adrift, other) && relayed_holds_code(other))
        return true;
    return ours.adrift && !self->readdressed && knows(adrift, other);
}

const char *promises_find_unsettled(swarm *self) {
    const party *all = self->all;
    for (const peer *each = all->peers; each < all->peers + all->count; each++) {
        if (!is_live(each)) continue;
        const peer *leader = host_of_term(self, status_of(each).term);
        if (!is_playing(each) || !leader) return "a member's host";
        if (each->session->requester.open.count > 0) return "a request";
        if (each->session->receipts.count > 0) return "a commit or a hand-over";
        if (!saves_are_written(self, leader)) return "a save";
        for (const peer *other = all->peers; each == leader && other < all->peers + all->count;
             other++) {
            if (is_live(other) && should_have_met(self, each, other)) return "a split";
        }
    }
    return relayed_codes_are_held(self) ? NULL : "a lobby code";
}

bool promises_views_agree(swarm *self) {
    for (const peer *each = self->all->peers; each < self->all->peers + self->all->count; each++) {
        if (!is_live(each) || !player_of(each)) continue;
        const peer *leader = host_of_term(self, status_of(each).term);
        if (!leader || !rafts_are_level(self, each, leader)) return false;
        if (each == leader) continue;
        uint64_t wanted;
        uint64_t held;
        if (baton_view_checksum(leader->session, player_of(each), &wanted) != BATON_OK ||
            baton_view_checksum(each->session, player_of(each), &held) != BATON_OK ||
            wanted != held || !interest_is_level(self, each, leader)) {
            return false;
        }
    }
    return true;
}

static void check_world(const swarm *self, const peer *leader, bool alone) {
    const market *game = &self->all->market;
    baton_status status = status_of(leader);
    /* A side that drifted from a lineage answers for it only if it is all that is left. */
    bool inherited = alone && !self->wiped && !self->apart;
    bans_check(self, leader, inherited);
    saves_check(self, leader, inherited);
    for (size_t i = 0; i < game->order_count; i++) {
        const market_order *order = &game->orders[i];
        int64_t times = times_run(game, leader->session, i);
        bool own_lineage = order->lineage == status.lineage;
        if (order->outcome == BATON_OUTCOME_CONFIRMED &&
            ((own_lineage && !status.adrift) || inherited)) {
            assert_int_equal(times, 1);
        }
        if (order->outcome == BATON_OUTCOME_FAILED) assert_int_equal(times, 0);
    }
}

void promises_check_outcomes(swarm *self) {
    bool hosted = false;
    for (const peer *each = self->all->peers; each < self->all->peers + self->all->count; each++) {
        if (!is_live(each) || !baton_is_host(each->session)) continue;
        hosted = true;
        timers_check(self, each);
        check_world(self, each, host_of(self->all) == each);
    }
    /* The session outlives its host while one heir lives. */
    assert_true(hosted || self->wiped);
}
