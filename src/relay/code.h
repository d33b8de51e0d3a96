/* Lobby codes: five characters, after a region letter if the relay has one. */
#ifndef BT_RELAY_CODE_H
#define BT_RELAY_CODE_H

#include "base/reader.h"
#include "base/writer.h"

#include <baton/relay.h>

enum {
    BT_CODE_LENGTH = 5
};

/* Capitals and digits, padded with zeros. All zero is no code. */
typedef struct bt_code {
    char text[BATON_CODE_BYTES];
} bt_code;

/* Reads a code as a person types it: in any case, with spaces or dashes. Errors: ARGUMENT. */
baton_result bt_parse_code(const char *text, size_t length, bt_code *code);
/* A code with no look-alikes in it. `region` is a capital, or 0. */
bt_code bt_code_from_random(char region, uint64_t random);
/* The region letter, or 0. */
char bt_code_region(const bt_code *code);
/* The same for two codes that differ only in look-alikes, such as S for 5. 0 for no code. */
uint64_t bt_code_id(const bt_code *code);

void bt_write_lobby_code(bt_writer *writer, const bt_code *code);
/* It may be no code. */
bt_code bt_read_lobby_code(bt_reader *reader);

#endif
