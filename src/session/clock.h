/* The session's clock, its pause and its timers. All three live in the books. */
#ifndef BT_SESSION_CLOCK_H
#define BT_SESSION_CLOCK_H

#include <baton/events.h>

/* How many ticks the world that this machine shows has been played for, pauses included. */
uint64_t bt_clock_ticks_played(const baton_session *session);
/* On the host: this many tick numbers went by with no play. */
void bt_clock_skip(baton_session *session, uint64_t ticks);
/* On a first host, before its first tick: the clock goes on from here. */
void bt_clock_resume(baton_session *session, uint64_t clock_us);
bool bt_clock_take_timer(baton_session *session, baton_event *event);

#endif
