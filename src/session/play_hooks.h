/* The hooks by which play attaches to a session. The session knows nothing else of input or steps.
 */
#ifndef BT_SESSION_PLAY_HOOKS_H
#define BT_SESSION_PLAY_HOOKS_H

#include "session/messages.h"
#include "world/rows.h"

struct bt_member;
struct bt_play;

/* A bt_play begins with one of these. */
typedef struct bt_play_hooks {
    void (*destroy)(struct bt_play *play);

    /* `member` is NULL for a message from the host. False if the message is malformed. */
    bool (*on_message)(struct bt_play *play, struct bt_member *member, bt_message_kind kind,
                       bt_reader *reader);
    /* Last in each receive, and in each send before the links are flushed; not once it is over. */
    void (*received)(struct bt_play *play);
    void (*send)(struct bt_play *play);

    /* On a member. The world must hold what the host last said, before a frame or a mirror is
     * applied to it or it is hashed. That lasts until `cover` or `received`. */
    void (*uncover)(struct bt_play *play);
    void (*cover)(struct bt_play *play);
    /* The world shows the end of a host's tick. */
    void (*note_state)(struct bt_play *play);
    /* False unless this machine simulates the entity, in which case `value` is set. */
    bool (*draw)(struct bt_play *play, const bt_row *row, const bt_field *field,
                 baton_value *value);
    /* Whether a tick that sends something is due soon, so that a message can wait to go with it. */
    bool (*sends_soon)(const struct bt_play *play);

    /* On the host: whether a match is all that has changed for a second. */
    bool (*is_in_lull)(struct bt_play *play);

    /* A tick has been taken, and its BATON_EVENT_TICK is play's to give. */
    void (*begin_tick)(struct bt_play *play);
    /* Two sources of events: one before all others, and one after the news of entities. */
    bool (*take_first)(struct bt_play *play, baton_event *event);
    bool (*take_later)(struct bt_play *play, baton_event *event);
    /* The game is done with the last event; and, at a receive or send, with all that wait. */
    void (*finish_event)(struct bt_play *play);
    void (*cut_short)(struct bt_play *play);
    /* On the host, when no group of writes is open, and before any frame is written. */
    void (*end_tick)(struct bt_play *play);
} bt_play_hooks;

static inline const bt_play_hooks *bt_hooks_of(const struct bt_play *play) {
    return (const bt_play_hooks *)play;
}

static inline bool bt_is_for_play(bt_message_kind kind) {
    return kind >= BT_MESSAGE_FIRST_OF_PLAY && kind <= BT_MESSAGE_LAST_OF_PLAY;
}

#endif
