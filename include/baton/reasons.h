/* Viewing the world as a player does: why each entity and field is sent, waits or is withheld.
 *
 * These are for tools, on the host, and are best asked straight after baton_send. */
#ifndef BATON_REASONS_H
#define BATON_REASONS_H

#include <baton/session.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BATON_SENTENCE_BYTES = 384
};

/* How far the newest value has got. */
typedef enum baton_view_state {
    BATON_VIEW_WITHHELD = 0,
    BATON_VIEW_CURRENT = 1,        /* The player has it. */
    BATON_VIEW_SENT = 2,           /* It has gone out, and is not acknowledged yet. */
    BATON_VIEW_WAITS_FOR_SEND = 3, /* No frame has been written for the player since. */
    BATON_VIEW_WAITS_FOR_RATE = 4, /* Its type's send_rate_hz holds it back. */
    BATON_VIEW_WAITS_FOR_BUDGET = 5
} baton_view_state;

/* What decided. Whether for or against is in the state. */
typedef enum baton_view_rule {
    BATON_VIEW_RULE_EVERYONE = 1, /* Nothing limits it. */
    BATON_VIEW_RULE_ALWAYS = 2,   /* It is a record, or its type is always relevant. */
    BATON_VIEW_RULE_OWNER = 3,
    BATON_VIEW_RULE_PIN = 4,
    BATON_VIEW_RULE_GROUP = 5,
    BATON_VIEW_RULE_DISTANCE = 6,
    BATON_VIEW_RULE_SIGHT = 7,
    BATON_VIEW_RULE_LEVEL = 8, /* It is authored, so every player has it at any distance. */
    BATON_VIEW_RULE_MATCH = 9, /* It is of a rollback type, which every machine steps for itself. */
    BATON_VIEW_RULE_HOST =
        10 /* The field is for the host alone; or the player is the host's own. */
} baton_view_rule;

typedef struct baton_view_reason {
    size_t size;
    baton_view_state state;
    baton_view_rule rule;
    baton_entity decider; /* That the rule was applied to: the entity, or one of its ancestors. */
    /* Where distance counts: from the decider to the player's nearest viewpoint, which is infinite
     * if there is none; and how far it may be, which is more for what is in view. Otherwise 0. */
    double distance, range;
    /* While it waits: the tick at which it began to queue for the budget, or else that of the last
     * frame which could have carried it. Otherwise 0. */
    uint64_t since_tick;
    uint32_t arriving; /* Nonzero: it is in view, but the player is not known to have it at all. */
    uint32_t reserved;
    char sentence[BATON_SENTENCE_BYTES]; /* All of that, for a person. It may quote a group. */
} baton_view_reason;

/* Host only. Set `reason->size` first. Errors: ARGUMENT, DENIED, STALE (no such entity, or the
 * player is not being sent a view). */
BATON_API baton_result baton_explain_entity(baton_session *session, baton_player player,
                                            baton_entity entity, baton_view_reason *reason);
/* The same for one of its fields. A field that the player's audience leaves out is withheld by
 * OWNER, GROUP or HOST; any other has its entity's rule, and a state of its own. */
BATON_API baton_result baton_explain_field(baton_session *session, baton_player player,
                                           baton_entity entity, baton_field field,
                                           baton_view_reason *reason);

/* Names, such as "waitsForBudget" and "distance"; NULL for a value that has none. */
BATON_API const char *baton_view_state_name(baton_view_state state);
BATON_API const char *baton_view_rule_name(baton_view_rule rule);

#ifdef __cplusplus
}
#endif
#endif
