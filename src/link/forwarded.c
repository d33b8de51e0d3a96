/* The header has one length, and bt_is_forwarded has checked it. */
#include "link/forwarded.h"

#include "base/reader.h"
#include "base/writer.h"

bt_alias bt_alias_of(const bt_key *key) {
    bt_reader reader = bt_reader_over(key->bytes, sizeof key->bytes);
    return bt_read_u64(&reader);
}

bt_forwarded bt_read_forwarded(const baton_datagram *datagram) {
    bt_reader reader = bt_reader_over(datagram->data, datagram->length);
    bt_forwarded forwarded = {.kind = (bt_forwarded_kind)bt_read_u8(&reader)};
    forwarded.pass = bt_read_u64(&reader);
    forwarded.alias = bt_read_u64(&reader);
    return forwarded;
}

void bt_write_forwarded(uint8_t header[BT_FORWARDED_HEADER_BYTES], const bt_forwarded *forwarded) {
    bt_writer writer = bt_writer_over(header, BT_FORWARDED_HEADER_BYTES);
    bt_write_u8(&writer, forwarded->kind);
    bt_write_u64(&writer, forwarded->pass);
    bt_write_u64(&writer, forwarded->alias);
}
