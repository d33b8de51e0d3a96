/* Each ban is followed by a commit, whose answer says when it is confirmed. */
#include "bans.h"

#include "session/bans.h"
#include "session/state.h"

static bool is_banned(const peer *leader, const bt_key *key) {
    return bt_bans_check(&leader->session->books, &(bt_person){.key = *key}) != BATON_OK;
}

void bans_impose(swarm *self, const peer *leader, const peer *victim) {
    char id[BATON_KEY_TEXT_BYTES];
    ban *entry = &self->bans[victim - self->all->peers];
    assert_ok(baton_public_key(victim->secret, id));
    if (entry->lineage || baton_ban(leader->session, id, "by the swarm") != BATON_OK) return;
    *entry =
        (ban){.key = victim->session->self.identity.key, .by = leader, .process = leader->process};
    (void)baton_commit(leader->session, &entry->commit);
}

void bans_on_event(swarm *self, const peer *at, const baton_event *event) {
    if (event->kind != BATON_EVENT_REPLY || event->outcome != BATON_OUTCOME_CONFIRMED) return;
    for (ban *each = self->bans; each < self->bans + PARTY_MAX; each++) {
        if (each->by == at && each->process == at->process && each->commit == event->request) {
            each->lineage = status_of(at).lineage;
        }
    }
}

void bans_after_frame(const peer *leader) {
    const bt_host *host = leader->session->host;
    if (baton_ban_count(leader->session) == 0) return;
    assert_false(is_banned(leader, &leader->session->self.identity.key));
    for (size_t i = 0; i < host->members.count; i++) {
        assert_false(is_banned(leader, &host->members.items[i]->voter.key));
    }
}

void bans_check(const swarm *self, const peer *leader, bool inherited) {
    baton_status status = status_of(leader);
    for (const ban *each = self->bans; each < self->bans + PARTY_MAX; each++) {
        bool own_lineage = each->lineage == status.lineage && !status.adrift;
        if (each->lineage && (own_lineage || inherited)) assert_true(is_banned(leader, &each->key));
    }
}
