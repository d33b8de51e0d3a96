/* A source that holds nothing has no entry. */
#include "link/shares.h"

#include <sodium.h>
#include <string.h>

enum {
    SOURCE_BYTES = 8 /* An IPv4 address is padded with zeros. */
};

_Static_assert(sizeof((bt_shares){0}).key == crypto_shorthash_KEYBYTES, "the key fits");

bt_source bt_source_of(const bt_shares *shares, const baton_address *address) {
    if (baton_address_is_loopback(address)) return 0;
    uint8_t input[1 + SOURCE_BYTES] = {(uint8_t)address->family};
    memcpy(input + 1, address->bytes, SOURCE_BYTES);
    bt_source source;
    crypto_shorthash((uint8_t *)&source, input, sizeof input, shares->key);
    return source | 1;
}

size_t bt_shares_held(const bt_shares *shares, bt_source source) {
    const uint32_t *held = source ? bt_id_map_find(&shares->held, source) : NULL;
    return held ? *held : 0;
}

bool bt_shares_take(const baton_allocator *allocator, bt_shares *shares, bt_source source) {
    uint32_t held = (uint32_t)bt_shares_held(shares, source);
    return !source || bt_id_map_put(allocator, &shares->held, source, held + 1);
}

void bt_shares_give_back(bt_shares *shares, bt_source source) {
    uint32_t *held = source ? bt_id_map_find(&shares->held, source) : NULL;
    if (held && --*held == 0) bt_id_map_remove(&shares->held, source);
}
