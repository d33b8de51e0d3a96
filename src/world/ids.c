/* On the wire an id is one zero byte for none, and otherwise two varints: serial + 1, and term. */
#include "world/ids.h"

void bt_write_id(bt_writer *writer, uint64_t id) {
    bt_write_varint(writer, id ? bt_id_serial(id) + 1 : 0);
    if (id) bt_write_varint(writer, bt_id_term(id));
}

uint64_t bt_read_id(bt_reader *reader) {
    uint64_t lead = bt_read_at_most(reader, BT_SERIAL_LIMIT);
    if (lead == 0) return 0;
    uint64_t id = bt_id_of(lead - 1, bt_read_at_most(reader, BT_TERM_MASK));
    if (id == 0) bt_reader_fail(reader);
    return reader->failed ? 0 : id;
}
