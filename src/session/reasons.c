/* Why a player has an entity or a field, or has not, in figures and in words. */
#include <baton/reasons.h>

#include "base/error.h"
#include "base/sized.h"
#include "base/text.h"
#include "session/members.h"
#include "session/state.h"
#include "session/views.h"
#include "world/access.h"
#include "world/cell.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    CLAUSE_BYTES = 160
};

const char *baton_view_state_name(baton_view_state state) {
    static const char *const names[] = {"withheld",     "current",      "sent",
                                        "waitsForSend", "waitsForRate", "waitsForBudget"};
    return (size_t)state < BT_COUNT_OF(names) ? names[state] : NULL;
}

const char *baton_view_rule_name(baton_view_rule rule) {
    static const char *const names[] = {NULL,       "everyone", "always", "owner", "pin", "group",
                                        "distance", "sight",    "level",  "match", "host"};
    return (size_t)rule < BT_COUNT_OF(names) ? names[rule] : NULL;
}

static void word_group(const bt_row *row, bool withheld, char clause[CLAUSE_BYTES]) {
    const bt_field *field = row->type->group;
    bt_span text = field ? bt_cell_text(row->words + field->offset) : (bt_span){0};
    if (text.length == 0) {
        (void)snprintf(clause, CLAUSE_BYTES, "is for a group, and no group is named");
        return;
    }
    bt_name group;
    bt_copy_printable(group, sizeof group, text.data, text.length);
    (void)snprintf(clause, CLAUSE_BYTES, "is for the group \"%s\", which the player is %s", group,
                   withheld ? "not in" : "in");
}

static void word_place(const baton_view_reason *reason, char clause[CLAUSE_BYTES]) {
    bool withheld = reason->state == BATON_VIEW_WITHHELD;
    if (reason->rule == BATON_VIEW_RULE_SIGHT) {
        (void)snprintf(clause, CLAUSE_BYTES, "is in range, %s line of sight",
                       withheld ? "but the game's hook finds no" : "and in the player's");
    } else if (isinf(reason->distance)) {
        (void)snprintf(clause, CLAUSE_BYTES,
                       "is sent by distance, and the player has no viewpoint: they own nothing "
                       "with a position");
    } else {
        (void)snprintf(clause, CLAUSE_BYTES,
                       "is %g from the player's nearest viewpoint, and is sent within %g",
                       reason->distance, reason->range);
    }
}

/* What is said of the decider, or of the field. NULL if that takes more than a fixed text. */
static const char *fixed_clause(const baton_view_reason *reason) {
    bool withheld = reason->state == BATON_VIEW_WITHHELD;
    switch (reason->rule) {
    case BATON_VIEW_RULE_EVERYONE: return "is sent to every player";
    case BATON_VIEW_RULE_ALWAYS: return "is always relevant";
    case BATON_VIEW_RULE_OWNER:
        return withheld ? "is for the entity's owner, and the player is not that"
                        : "is the player's own";
    case BATON_VIEW_RULE_PIN:
        return withheld ? "is pinned out of the player's view" : "is pinned in the player's view";
    case BATON_VIEW_RULE_LEVEL: return "is part of the level, which every player has";
    case BATON_VIEW_RULE_MATCH:
        return "is of a rollback type, which every machine steps for itself";
    case BATON_VIEW_RULE_HOST:
        return withheld ? "is for the host alone" : "is on the host, and so is the player";
    default: return NULL;
    }
}

static void word_state(const baton_view_reason *reason, char words[CLAUSE_BYTES]) {
    static const char *const states[] = {"Withheld",
                                         "Current",
                                         "Sent, and not yet acknowledged",
                                         "Waiting for the next frame",
                                         "Waiting for its type's send rate",
                                         "Waiting for room in the player's budget"};
    if (reason->since_tick) {
        (void)snprintf(words, CLAUSE_BYTES, "%s, since tick %" PRIu64, states[reason->state],
                       reason->since_tick);
    } else {
        (void)snprintf(words, CLAUSE_BYTES, "%s", states[reason->state]);
    }
}

/* `hidden` is the field whose audience decided, or NULL. */
static void word(const baton_world *world, const bt_row *row, const bt_field *hidden,
                 baton_view_reason *reason) {
    const bt_row *decider = bt_world_row(world, reason->decider);
    char subject[CLAUSE_BYTES] = "It";
    if (hidden) {
        (void)snprintf(subject, sizeof subject, "Its field \"%s\"", hidden->name);
    } else if (decider != row) {
        (void)snprintf(subject, sizeof subject, "It goes with entity %" PRIu64 " (%s), which",
                       decider->id, decider->type->name);
    }
    char clause[CLAUSE_BYTES];
    const char *fixed = fixed_clause(reason);
    if (reason->rule == BATON_VIEW_RULE_GROUP) {
        word_group(decider, reason->state == BATON_VIEW_WITHHELD, clause);
    } else if (!fixed) {
        word_place(reason, clause);
    }
    char state[CLAUSE_BYTES];
    word_state(reason, state);
    (void)snprintf(reason->sentence, sizeof reason->sentence, "%.80s. %.130s %.160s.", state,
                   subject, fixed ? fixed : clause);
}

static baton_view_rule audience_of(const bt_field *field) {
    if (field->type->for_owner & bt_field_bit(field)) return BATON_VIEW_RULE_OWNER;
    return (field->type->for_group & bt_field_bit(field)) ? BATON_VIEW_RULE_GROUP
                                                          : BATON_VIEW_RULE_HOST;
}

/* `field` is NULL for the whole entity. */
static baton_result explain(baton_session *session, baton_player player, const bt_row *row,
                            const bt_field *field, baton_view_reason *reason) {
    const baton_world *world = session->world;
    baton_view_reason ours = {
        .state = BATON_VIEW_CURRENT, .rule = BATON_VIEW_RULE_HOST, .decider = row->id};
    const bt_field *hidden = NULL;
    if (!player || player != session->self.player) {
        const bt_member *member;
        BT_TRY(bt_find_viewer(session, player, &member));
        uint64_t fields = field ? bt_field_bit(field) : row->type->all_fields;
        if (field && !(fields & bt_sender_audience(member->view, row))) {
            hidden = field;
            ours.state = BATON_VIEW_WITHHELD;
            ours.rule = audience_of(field);
        } else {
            bt_sender_explain(member->view, row, fields, &ours);
        }
    }
    word(world, row, hidden, &ours);
    return bt_sized_write(reason, &ours, sizeof ours, "baton_view_reason");
}

static baton_result find_row(baton_session *session, baton_entity entity, bt_row **row) {
    BT_TRY(bt_require_host(session, "ask about a player's view"));
    BT_TRY(bt_access_row(session->world, entity, row));
    if (!(*row)->type->own) return BATON_OK;
    return BT_FAIL(BATON_ERROR_STALE, "entity %" PRIu64 " is not one of the game's.", entity);
}

baton_result baton_explain_entity(baton_session *session, baton_player player, baton_entity entity,
                                  baton_view_reason *reason) {
    bt_row *row;
    BT_TRY(find_row(session, entity, &row));
    return explain(session, player, row, NULL, reason);
}

baton_result baton_explain_field(baton_session *session, baton_player player, baton_entity entity,
                                 baton_field field, baton_view_reason *reason) {
    bt_place place;
    BT_TRY(find_row(session, entity, &place.row));
    BT_TRY(bt_access_to_read(session->world, entity, field, ~0U, &place));
    return explain(session, player, place.row, place.field, reason);
}
