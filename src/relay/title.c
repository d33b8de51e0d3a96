/* Only the relay ever checks a seal, so it is a keyed hash and not a signature. */
#include "relay/title.h"

#include <sodium.h>

void bt_title_seal(bt_title *title, const bt_identity *relay) {
    uint8_t key[crypto_generichash_KEYBYTES];
    crypto_kdf_derive_from_key(key, sizeof key, 1, "bt title", relay->secret);
    uint8_t input[BT_KEY_BYTES + 2 * sizeof(uint64_t)];
    bt_writer writer = bt_writer_over(input, sizeof input);
    bt_write_u64(&writer, bt_code_id(&title->code));
    bt_write_bytes(&writer, &title->session_key, BT_KEY_BYTES);
    bt_write_u64(&writer, title->session_id);
    crypto_generichash(title->seal, BT_SEAL_BYTES, input, sizeof input, key, sizeof key);
    sodium_memzero(key, sizeof key);
}

bool bt_title_is_sealed_by(const bt_title *title, const bt_identity *relay) {
    bt_title sealed = *title;
    bt_title_seal(&sealed, relay);
    return sodium_memcmp(sealed.seal, title->seal, BT_SEAL_BYTES) == 0;
}

void bt_write_title(bt_writer *writer, const bt_title *title) {
    bt_write_lobby_code(writer, &title->code);
    bt_write_bytes(writer, &title->session_key, BT_KEY_BYTES);
    bt_write_u64(writer, title->session_id);
    bt_write_bytes(writer, title->seal, BT_SEAL_BYTES);
}

void bt_read_title(bt_reader *reader, bt_title *title) {
    title->code = bt_read_lobby_code(reader);
    bt_read_bytes(reader, &title->session_key, BT_KEY_BYTES);
    title->session_id = bt_read_u64(reader);
    bt_read_bytes(reader, title->seal, BT_SEAL_BYTES);
}
