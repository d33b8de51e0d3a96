/* Listings and pages on the wire. */
#include "relay/listing.h"

void bt_write_listing(bt_writer *writer, const bt_listing *listing) {
    bt_write_lobby_code(writer, &listing->code);
    bt_write_text(writer, listing->name);
    bt_write_varint(writer, listing->players);
    bt_write_varint(writer, listing->max_players);
    bt_write_u64(writer, listing->fingerprint);
    bt_write_varint(writer, listing->needs_password);
    bt_write_varint(writer, listing->host_ping_ms);
}

void bt_read_listing(bt_reader *reader, bt_listing *listing) {
    *listing = (bt_listing){.code = bt_read_lobby_code(reader)};
    bt_read_text(reader, listing->name, sizeof listing->name);
    listing->players = (uint32_t)bt_read_at_most(reader, UINT32_MAX);
    listing->max_players = (uint32_t)bt_read_at_most(reader, UINT32_MAX);
    listing->fingerprint = bt_read_u64(reader);
    listing->needs_password = bt_read_bool(reader);
    listing->host_ping_ms = (uint32_t)bt_read_at_most(reader, UINT16_MAX);
}

void bt_write_page(bt_writer *writer, const bt_page *page) {
    bt_write_u64(writer, page->next);
    bt_write_varint(writer, page->count);
    for (size_t i = 0; i < page->count; i++) bt_write_listing(writer, &page->listings[i]);
}

void bt_read_page(bt_reader *reader, bt_page *page) {
    page->next = bt_read_u64(reader);
    page->count = (size_t)bt_read_at_most(reader, BT_PAGE_LISTINGS);
    for (size_t i = 0; i < page->count; i++) bt_read_listing(reader, &page->listings[i]);
}
