/* What a relay tells anyone who asks about a lobby whose host has listed it. */
#ifndef BT_RELAY_LISTING_H
#define BT_RELAY_LISTING_H

#include "relay/code.h"

enum {
    BT_LISTING_NAME_BYTES = 65,
    BT_PAGE_LISTINGS = 32
};

typedef struct bt_listing {
    bt_code code;                     /* The relay fills it in. */
    char name[BT_LISTING_NAME_BYTES]; /* Printable. */
    uint32_t players, max_players;
    uint64_t fingerprint; /* Equal for builds that can play together. */
    bool needs_password;
    uint32_t host_ping_ms; /* Between the relay and the host. The relay fills it in. */
} bt_listing;

/* Which listings to send. They come in an order that lobbies opening and closing do not upset. */
typedef struct bt_page_query {
    uint64_t after;       /* The last page's `next`, or 0 for the first. */
    uint64_t fingerprint; /* Only those of this build, or 0 for all. */
} bt_page_query;

typedef struct bt_page {
    uint64_t next; /* 0 on the last page. */
    size_t count;
    bt_listing listings[BT_PAGE_LISTINGS];
} bt_page;

void bt_write_listing(bt_writer *writer, const bt_listing *listing);
void bt_read_listing(bt_reader *reader, bt_listing *listing);
void bt_write_page(bt_writer *writer, const bt_page *page);
void bt_read_page(bt_reader *reader, bt_page *page);

#endif
