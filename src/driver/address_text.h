/* Addresses as people type them, read without the operating system and without any lookup. */
#ifndef BT_DRIVER_ADDRESS_TEXT_H
#define BT_DRIVER_ADDRESS_TEXT_H

#include <baton/transport.h>

enum {
    BT_HOST_BYTES = 256, /* The longest DNS name, a last dot and a terminator. */
    BT_ZONE_BYTES = 32
};

typedef enum bt_host_kind {
    BT_HOST_LITERAL,
    BT_HOST_LOCALHOST,
    BT_HOST_NAME
} bt_host_kind;

typedef struct bt_parsed_address {
    bt_host_kind kind;
    baton_address address;    /* Unless the host is a literal, only the port is set. */
    char host[BT_HOST_BYTES]; /* Without brackets. */
    char zone[BT_ZONE_BYTES]; /* The "eth0" of "fe80::1%eth0". A number goes to the scope. */
} bt_parsed_address;

/* Reads "HOST:PORT". Spaces around it are ignored. Errors: ARGUMENT. */
baton_result bt_parse_address(const char *text, bt_parsed_address *parsed);
/* Reads a host with no port; brackets round IPv6 are optional. Errors: ARGUMENT. */
baton_result bt_parse_host(const char *text, bt_parsed_address *parsed);

/* Turns ::ffff:a.b.c.d into a.b.c.d, so that one peer has one address. */
void bt_unmap_ipv4(baton_address *address);
/* Whether this is 0.0.0.0 or ::, or has no family. */
bool bt_address_is_unspecified(const baton_address *address);
baton_address bt_loopback_address(baton_family family, uint16_t port);

#endif
