#include "numbered.h"

#include "must.h"

#include <string.h>

static uint32_t word_after(uint32_t word) {
    return word * 2891336453U + 1;
}

void numbered_write(uint8_t *data, size_t length, uint32_t number) {
    for (size_t at = 0; at < length; at += sizeof number, number = word_after(number)) {
        memcpy(data + at, &number, sizeof number);
    }
}

void numbered_check(const uint8_t *data, size_t length, size_t wanted_length, uint32_t number) {
    if (length != wanted_length) give_up("a message arrived with another length than it was sent");
    for (size_t at = 0; at < length; at += sizeof number, number = word_after(number)) {
        if (memcmp(data + at, &number, sizeof number) != 0) {
            give_up("a message arrived damaged, twice or out of turn");
        }
    }
}
