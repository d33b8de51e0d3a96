/* Which packets have arrived: the replay window, and the acks that are drawn from it. */
#ifndef BT_LINK_ARRIVALS_H
#define BT_LINK_ARRIVALS_H

#include "link/frame.h"
#include "link/meter.h"

enum {
    BT_REPLAY_WINDOW = 1024,
    BT_ACK_REPEATS = 4 /* How many acks report each packet, so that a lost ack costs nothing. */
};

typedef struct bt_arrivals {
    uint64_t end; /* One past the newest packet's number. */
    uint64_t seen[BT_REPLAY_WINDOW / 64];
    bool any, newest_was_wide, newest_was_timed;
    uint64_t newest_us;
    /* The oldest packet that came since the last ack, then since each of those before it. */
    uint64_t oldest[BT_ACK_REPEATS];
    unsigned waiting, waiting_prompt; /* Packets that want an ack and have had none. */
    uint64_t waiting_since_us, prompt_since_us;
    bool gap; /* A prompt packet came out of turn, so its sender may have something to repair. */
    bt_meter meter;
} bt_arrivals;

void bt_arrivals_start(bt_arrivals *arrivals, uint64_t first_number);
/* False for a packet that was seen, or is too old to tell. */
bool bt_arrivals_is_new(const bt_arrivals *arrivals, uint64_t number);
/* `header` has the whole number. An empty packet that is not prompt wants no ack. */
void bt_arrivals_note(bt_arrivals *arrivals, const bt_header *header, bool empty, uint64_t now_us);
/* The newest packet may have waited long before it was read, so no ack will say when it came. */
void bt_arrivals_forget_time(bt_arrivals *arrivals);

/* When an ack must go out alone. A link that is `busy` waits a little for data to carry it. */
uint64_t bt_arrivals_ack_due_us(const bt_arrivals *arrivals, bool busy);
void bt_arrivals_fill_header(const bt_arrivals *arrivals, bt_header *header, uint64_t now_us);
/* Writes the bits that the header has no room for, if any are news, and returns their length. */
size_t bt_arrivals_long_ack(const bt_arrivals *arrivals, uint8_t bits[BT_MAX_LONG_ACK_BYTES]);
void bt_arrivals_acked(bt_arrivals *arrivals);

#endif
