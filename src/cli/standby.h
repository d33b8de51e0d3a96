/* What `serve --standby` does beyond joining: saying when it is ready, and `--reclaim`. */
#ifndef BT_CLI_STANDBY_H
#define BT_CLI_STANDBY_H

#include <baton/events.h>

/* Set the first two. With neither, the functions do nothing. */
typedef struct bt_standby {
    bool waiting;     /* It is a standby, and the session has none for an heir yet. */
    bool reclaiming;  /* It wants the role, and has not had it yet. */
    uint64_t request; /* The one that is unanswered, or 0. */
    uint64_t ask_at_us;
} bt_standby;

void bt_standby_observe(bt_standby *standby, const baton_event *event);
/* Call it between frames. */
void bt_standby_frame(bt_standby *standby, baton_session *session, uint64_t now_us);

#endif
