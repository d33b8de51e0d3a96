/* The thread sleeps until a beat would be due, and usually finds that the game has been back since.
 * So a steady frame never wakes it. The clock is read under the lock, which keeps times in order.
 */
#include "driver/pulser.h"

#include "driver/system_time.h"

static void run(void *context) {
    bt_pulser *pulser = context;
    while (!pulser->stopping) {
        uint64_t now_us = bt_system_now_us();
        if (pulser->waiting) bt_pulses_note_presence(&pulser->pulses, now_us);
        if (bt_pulses_due_us(&pulser->pulses, now_us) == now_us) {
            bt_pulses_beat(&pulser->pulses, now_us, pulser->send, pulser->context);
        }
        /* It sleeps after even the slowest beat, so that the game can have the lock. */
        pulser->wake_us = bt_pulses_due_us(&pulser->pulses, now_us);
        bt_thread_sleep(pulser->thread,
                        pulser->wake_us == UINT64_MAX ? UINT64_MAX : pulser->wake_us - now_us);
    }
}

baton_result bt_pulser_start(bt_pulser *pulser, const baton_allocator *allocator,
                             bt_pulse_sender send, void *context) {
    uint64_t now_us = bt_system_now_us();
    *pulser = (bt_pulser){.send = send, .context = context, .pulses.allocator = allocator};
    pulser->pulses.present_us = pulser->pulses.alive_us = now_us;
    baton_random_seed(&pulser->pulses.random, now_us);
    return bt_thread_start(allocator, run, pulser, &pulser->thread);
}

void bt_pulser_stop(bt_pulser *pulser) {
    if (!pulser->thread) return;
    bt_thread_lock(pulser->thread);
    pulser->stopping = true;
    bt_thread_wake(pulser->thread);
    bt_thread_unlock(pulser->thread);
    bt_thread_join(pulser->pulses.allocator, pulser->thread);
    bt_pulses_free(&pulser->pulses);
    *pulser = (bt_pulser){0};
}

/* The game's thread makes each change between an enter, which returns the time, and a leave. */
static uint64_t enter(const bt_pulser *pulser) {
    bt_thread_lock(pulser->thread);
    return bt_system_now_us();
}

static void leave(const bt_pulser *pulser, uint64_t now_us) {
    if (bt_pulses_due_us(&pulser->pulses, now_us) < pulser->wake_us) bt_thread_wake(pulser->thread);
    bt_thread_unlock(pulser->thread);
}

baton_result bt_pulser_set(bt_pulser *pulser, uint64_t id, const baton_pulse *pulse) {
    uint64_t now_us = enter(pulser);
    baton_result result = bt_pulses_set(&pulser->pulses, id, pulse);
    leave(pulser, now_us);
    return result;
}

void bt_pulser_allow_absence(bt_pulser *pulser, uint64_t interval_us, uint64_t limit_us,
                             double loss) {
    uint64_t now_us = enter(pulser);
    bt_pulses_allow_absence(&pulser->pulses, interval_us, limit_us, loss);
    leave(pulser, now_us);
}

void bt_pulser_check_in(bt_pulser *pulser, baton_absence *absence) {
    uint64_t now_us = enter(pulser);
    bt_pulses_check_in(&pulser->pulses, now_us, absence);
    leave(pulser, now_us);
}

void bt_pulser_note_presence(bt_pulser *pulser, bool waiting) {
    uint64_t now_us = enter(pulser);
    bt_pulses_note_presence(&pulser->pulses, now_us);
    pulser->waiting = waiting;
    leave(pulser, now_us);
}
