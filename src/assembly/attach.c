/* Assemblies as a part of a session. */
#include "assembly/asking.h"
#include "assembly/news.h"
#include "base/error.h"
#include "base/sized.h"
#include "session/state.h"

#include <baton/requests.h>

typedef struct attachment {
    bt_assembly_hooks hooks;
    baton_session *session;
    baton_assembly_config rules;
    bt_island_news news;
} attachment;

static attachment *self_of(bt_assembly_hooks *hooks) {
    return (attachment *)hooks;
}

static void destroy(bt_assembly_hooks *hooks) {
    attachment *self = self_of(hooks);
    bt_island_news_stop(&self->news);
    bt_free(&self->session->allocator, self);
}

static bool update(attachment *self) {
    baton_session *session = self->session;
    bool mends = session->host && !bt_host_is_parked(session);
    if (bt_island_news_update(&self->news, mends) == BATON_OK) return true;
    session->short_of_memory = true;
    return false;
}

static bool take_event(bt_assembly_hooks *hooks, baton_event *event) {
    attachment *self = self_of(hooks);
    if (!bt_news_tells_of_entities(self->session) || !update(self)) return false;
    if (bt_island_news_take(&self->news, event) != BATON_OK) self->session->short_of_memory = true;
    return event->kind != 0;
}

static void answer(bt_assembly_hooks *hooks, const baton_event *request) {
    attachment *self = self_of(hooks);
    if (bt_grant_edits(self->session->world, &self->rules, request) != BATON_OK) {
        baton_refuse(self->session, baton_error_text());
    }
}

static void end_tick(bt_assembly_hooks *hooks) {
    update(self_of(hooks));
}

baton_result baton_attach_assemblies(baton_session *session, const baton_assembly_config *config) {
    BT_REQUIRE(session);
    baton_assembly_config rules = {0};
    if (config) BT_TRY(bt_sized_read(&rules, sizeof rules, config, "baton_assembly_config"));
    if (session->assemblies) {
        return BT_FAIL(BATON_ERROR_STATE, "this session has assemblies already. Attach them once.");
    }
    attachment *self = bt_allocate(&session->allocator, 1, sizeof *self);
    if (!self) return BATON_ERROR_MEMORY;
    *self = (attachment){
        .hooks = {destroy, take_event, answer, end_tick}, .session = session, .rules = rules};
    bt_island_news_start(&self->news, session->world);
    session->assemblies = &self->hooks;
    return BATON_OK;
}
