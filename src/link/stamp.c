/* A stamp's level follows from the leading zero bits of a hash of the cookie and the stamp. */
#include "link/stamp.h"

#include "base/compiler.h"
#include "base/numbers.h"
#include "base/writer.h"

#include <sodium.h>

enum {
    FIRST_LEVEL_BITS = 12,
    BITS_PER_LEVEL = 2,
    HASH_BYTES = 16
};

unsigned bt_stamp_level(const uint8_t cookie[BT_COOKIE_BYTES], uint64_t stamp) {
    if (stamp == 0) return 0;
    uint8_t input[BT_COOKIE_BYTES + sizeof stamp];
    bt_writer writer = bt_writer_over(input, sizeof input);
    bt_write_bytes(&writer, cookie, BT_COOKIE_BYTES);
    bt_write_u64(&writer, stamp);
    uint8_t hash[HASH_BYTES];
    crypto_generichash(hash, sizeof hash, input, sizeof input, NULL, 0);
    unsigned zeros = 24 - bt_bit_width((unsigned)hash[0] << 16 | (unsigned)hash[1] << 8 | hash[2]);
    if (zeros < FIRST_LEVEL_BITS) return 0;
    return BT_MIN(1 + (zeros - FIRST_LEVEL_BITS) / BITS_PER_LEVEL, (unsigned)BT_STAMP_LEVELS);
}

void bt_stamp_search_on(bt_stamp_search *search, const uint8_t cookie[BT_COOKIE_BYTES],
                        unsigned count) {
    for (; count > 0; count--) {
        unsigned level = bt_stamp_level(cookie, ++search->tried);
        if (level == 0 || level < search->level) continue;
        search->best = search->tried;
        search->level = level;
    }
}

bool bt_stamp_is_spent(const bt_spent_stamps *spent, uint32_t mark) {
    for (size_t i = 0; i < spent->count && i < BT_SPENT_STAMPS; i++) {
        if (spent->marks[i] == mark) return true;
    }
    return false;
}

void bt_stamp_spend(bt_spent_stamps *spent, uint32_t mark) {
    spent->marks[spent->count++ % BT_SPENT_STAMPS] = mark;
}
