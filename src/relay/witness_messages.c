/* Each message's writer stands beside its reader. Neither handles the byte of kind. */
#include "relay/witness_messages.h"

void bt_write_report(bt_writer *writer, const bt_report *report) {
    bt_write_u64(writer, report->side);
    bt_write_u64(writer, report->term);
    bt_write_varint(writer, report->hold_us / 1000);
    bt_write_varint(writer, report->takeover_us / 1000);
    bt_write_varint(writer, report->timeout_us / 1000);
}

bt_report bt_read_report(bt_reader *reader) {
    bt_report report;
    report.side = bt_read_u64(reader);
    report.term = bt_read_u64(reader);
    report.hold_us = 1000 * bt_read_at_most(reader, UINT32_MAX);
    report.takeover_us = 1000 * bt_read_at_most(reader, UINT32_MAX);
    report.timeout_us = 1000 * bt_read_at_most(reader, UINT32_MAX);
    return report;
}

void bt_write_testimony(bt_writer *writer, const bt_testimony *testimony) {
    bt_write_bytes(writer, &testimony->witness, sizeof testimony->witness);
    bt_write_u64(writer, testimony->side);
    bt_write_u64(writer, testimony->lineage);
    bt_write_revision(writer, testimony->revision);
    bt_write_varint(writer, testimony->promised_round);
    bt_write_bytes(writer, &testimony->host, sizeof testimony->host);
    bt_write_u8(writer, testimony->live);
}

bt_testimony bt_read_testimony(bt_reader *reader) {
    bt_testimony testimony;
    bt_read_bytes(reader, &testimony.witness, sizeof testimony.witness);
    testimony.side = bt_read_u64(reader);
    testimony.lineage = bt_read_u64(reader);
    testimony.revision = bt_read_revision(reader);
    testimony.promised_round = bt_read_at_most(reader, UINT32_MAX);
    bt_read_bytes(reader, &testimony.host, sizeof testimony.host);
    testimony.live = bt_read_bool(reader);
    return testimony;
}
