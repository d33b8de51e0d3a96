/* The thread that sends a real transport's pulses while the game's thread is away. */
#ifndef BT_DRIVER_PULSER_H
#define BT_DRIVER_PULSER_H

#include "base/thread.h"
#include "driver/pulses.h"

/* All zero is stopped. */
typedef struct bt_pulser {
    bt_thread *thread;
    bt_pulse_sender send;
    void *context;
    /* The thread's lock guards the rest. */
    bt_pulses pulses;
    uint64_t wake_us; /* When the thread will next look, if nothing wakes it. */
    bool waiting;     /* The game is in the transport's wait, which is no absence. */
    bool stopping;
} bt_pulser;

/* `send` is called on the new thread. The allocator is not. Errors: MEMORY, SYSTEM. */
baton_result bt_pulser_start(bt_pulser *pulser, const baton_allocator *allocator,
                             bt_pulse_sender send, void *context);
/* Once it returns, `send` is never called again. */
void bt_pulser_stop(bt_pulser *pulser);

/* These three do the work of the baton_driver functions of like names. */
baton_result bt_pulser_set(bt_pulser *pulser, uint64_t id, const baton_pulse *pulse);
void bt_pulser_allow_absence(bt_pulser *pulser, uint64_t interval_us, uint64_t limit_us,
                             double loss);
void bt_pulser_check_in(bt_pulser *pulser, baton_absence *absence);

/* The game is here. If it is `waiting`, it stays here until the next call. */
void bt_pulser_note_presence(bt_pulser *pulser, bool waiting);

#endif
