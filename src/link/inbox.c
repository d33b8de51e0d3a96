/* An early segment stays in `early` until all that came before it have had their turn, so that
 * tape holds at most two windows of them. */
#include "link/inbox.h"

#include "base/numbers.h"

#include <string.h>

enum {
    LONGEST_VARINT_BYTES = 10,
    MISSING = 0 /* As a place. `early` starts after it. */
};

/* Stands before each segment's bytes in `early`, unaligned. */
typedef struct label {
    uint64_t number;
    size_t length;
} label;

static label label_at(const bt_inbox *inbox, uint64_t place) {
    label found;
    memcpy(&found, bt_tape_at(&inbox->early, place), sizeof found);
    return found;
}

static uint64_t place_of(const bt_inbox *inbox, uint64_t number) {
    if (!bt_tape_holds(&inbox->places, number)) return MISSING;
    return *(const uint64_t *)bt_tape_at(&inbox->places, number);
}

void bt_inbox_start(bt_inbox *inbox, uint64_t first_number) {
    *inbox = (bt_inbox){.bytes = bt_tape_of(1, 0),
                        .places = bt_tape_of(sizeof(uint64_t), first_number),
                        .early = bt_tape_of(1, MISSING + 1)};
}

void bt_inbox_free(const baton_allocator *allocator, bt_inbox *inbox) {
    bt_tape_free(allocator, &inbox->bytes);
    bt_tape_free(allocator, &inbox->places);
    bt_tape_free(allocator, &inbox->early);
}

void bt_inbox_trim(const baton_allocator *allocator, bt_inbox *inbox, size_t keep_bytes) {
    bt_tape_trim(allocator, &inbox->bytes, keep_bytes);
    bt_tape_trim(allocator, &inbox->places, keep_bytes);
    bt_tape_trim(allocator, &inbox->early, keep_bytes);
}

static bool append(const baton_allocator *allocator, bt_inbox *inbox, bt_span data) {
    uint8_t *space = bt_tape_add(allocator, &inbox->bytes, data.length);
    if (!space) return false;
    memcpy(space, data.data, data.length);
    bt_tape_drop_before(&inbox->places, inbox->places.first + 1);
    return true;
}

static bool hold(const baton_allocator *allocator, bt_inbox *inbox, uint64_t number, bt_span data) {
    if (place_of(inbox, number) != MISSING) return true;
    if (number >= inbox->places.end) {
        size_t count = (size_t)(number + 1 - inbox->places.end);
        uint64_t *added = bt_tape_add(allocator, &inbox->places, count);
        if (!added) return false;
        for (size_t i = 0; i < count; i++) added[i] = MISSING;
    }
    uint64_t place = inbox->early.end;
    label made = {number, data.length};
    uint8_t *space = bt_tape_add(allocator, &inbox->early, sizeof made + data.length);
    if (!space) return false;
    memcpy(space, &made, sizeof made);
    memcpy(space + sizeof made, data.data, data.length);
    *(uint64_t *)bt_tape_at(&inbox->places, number) = place;
    return true;
}

/* Appends the early segments whose turn has come. */
static bool catch_up(const baton_allocator *allocator, bt_inbox *inbox) {
    while (place_of(inbox, inbox->places.first) != MISSING) {
        uint64_t place = place_of(inbox, inbox->places.first);
        bt_span data = {bt_tape_at(&inbox->early, place + sizeof(label)),
                        label_at(inbox, place).length};
        if (!append(allocator, inbox, data)) return false;
    }
    while (bt_tape_count(&inbox->early) > 0) {
        label oldest = label_at(inbox, inbox->early.first);
        if (oldest.number >= inbox->places.first) break;
        bt_tape_drop_before(&inbox->early, inbox->early.first + sizeof oldest + oldest.length);
    }
    return true;
}

baton_result bt_inbox_put(const baton_allocator *allocator, bt_inbox *inbox, const bt_frame *frame,
                          size_t room_bytes) {
    uint64_t next = inbox->places.first;
    uint64_t number = bt_expand_counter(frame->value, BT_SEGMENT_NUMBER_BITS, next);
    if (number >= next + BT_SEGMENT_WINDOW) return BATON_ERROR_DATA;
    if (number > next && place_of(inbox, number) == MISSING &&
        sizeof(label) + frame->data.length > room_bytes) {
        return BATON_ERROR_LIMIT;
    }
    if (number == next && !append(allocator, inbox, frame->data)) return BATON_ERROR_MEMORY;
    if (number > next && !hold(allocator, inbox, number, frame->data)) return BATON_ERROR_MEMORY;
    return catch_up(allocator, inbox) ? BATON_OK : BATON_ERROR_MEMORY;
}

bt_inbox_outcome bt_inbox_take(bt_inbox *inbox, uint64_t end, size_t most_bytes, bt_span *message) {
    if (end <= inbox->bytes.first) return BT_INBOX_WAITING;
    size_t available = (size_t)(end - inbox->bytes.first);
    bt_reader reader = bt_reader_over(bt_tape_at(&inbox->bytes, inbox->bytes.first), available);
    uint64_t length = bt_read_varint(&reader);
    if (reader.failed) {
        return available < LONGEST_VARINT_BYTES ? BT_INBOX_WAITING : BT_INBOX_MALFORMED;
    }
    *message = (bt_span){NULL, (size_t)BT_MIN(length, SIZE_MAX)};
    if (length > most_bytes) return BT_INBOX_TOO_LONG;
    if (length > reader.left) return BT_INBOX_WAITING;
    *message = bt_read_span(&reader, (size_t)length);
    bt_tape_drop_before(&inbox->bytes, end - reader.left);
    return BT_INBOX_MESSAGE;
}
