/* The hooks by which assemblies attach to a session. It knows nothing else of parts. */
#ifndef BT_SESSION_ASSEMBLY_HOOKS_H
#define BT_SESSION_ASSEMBLY_HOOKS_H

#include <baton/events.h>

#define BT_EDIT_REQUEST "baton.edit"

typedef struct bt_assembly_hooks bt_assembly_hooks;

struct bt_assembly_hooks {
    void (*destroy)(bt_assembly_hooks *self);
    /* A source of events, after the news of entities. */
    bool (*take_event)(bt_assembly_hooks *self, baton_event *event);
    /* On the host, as the game would handle a request of that name. */
    void (*answer)(bt_assembly_hooks *self, const baton_event *request);
    /* On the host, when no group of writes is open, and before any frame is written. */
    void (*end_tick)(bt_assembly_hooks *self);
};

#endif
