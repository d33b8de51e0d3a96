/* A ring, in which a new goodbye takes the place of the oldest that is no longer needed. */
#include "session/goodbyes.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

void bt_resignation_reason(bt_reason reason, uint64_t ticket) {
    (void)snprintf(reason, sizeof(bt_reason), "%" PRIx64, ticket);
}

void bt_goodbyes_add(bt_goodbyes *goodbyes, const bt_line *line, const bt_goodbye *goodbye) {
    if (goodbye->ticket &&
        bt_goodbyes_have_resignation(goodbyes, &(bt_voter){goodbye->key, goodbye->ticket, 0, {0}}))
        return;
    bt_goodbye *place;
    do {
        place = &goodbyes->items[goodbyes->count++ % BT_GOODBYES_KEPT];
    } while (place->ticket && bt_line_rank_of(line, &place->key, place->ticket) != BT_UNRANKED);
    *place = *goodbye;
}

void bt_goodbyes_note(bt_goodbyes *goodbyes, const bt_line *line, const bt_caller *caller,
                      const bt_link_event *closed) {
    bool resigned = closed->code == BT_CLOSE_RESIGNED;
    if (!resigned && closed->code != BT_CLOSE_LEFT) return;
    uint64_t ticket = resigned ? strtoull(closed->reason, NULL, 16) : 0;
    bt_goodbyes_add(goodbyes, line, &(bt_goodbye){caller->key, caller->process, ticket});
}

bool bt_goodbyes_have_process(const bt_goodbyes *goodbyes, const bt_key *key, uint64_t process) {
    for (size_t i = 0; i < BT_MIN(goodbyes->count, BT_GOODBYES_KEPT); i++) {
        const bt_goodbye *each = &goodbyes->items[i];
        if (each->process == process && bt_key_equal(&each->key, key)) return true;
    }
    return false;
}

bool bt_goodbyes_have_resignation(const bt_goodbyes *goodbyes, const bt_voter *voter) {
    for (size_t i = 0; i < BT_MIN(goodbyes->count, BT_GOODBYES_KEPT); i++) {
        const bt_goodbye *each = &goodbyes->items[i];
        if (each->ticket == voter->ticket && bt_key_equal(&each->key, &voter->key)) return true;
    }
    return false;
}
