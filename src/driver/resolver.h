/* From "HOST:PORT" to the addresses that a UDP transport can dial, without ever blocking. */
#ifndef BT_DRIVER_RESOLVER_H
#define BT_DRIVER_RESOLVER_H

#include "driver/address_text.h"
#include "driver/lookup.h"

enum {
    BT_RESOLVER_LOOKUPS = 4 /* At once. A further name waits its turn. */
};

/* Zero the lookups, and set the rest. */
typedef struct bt_resolver {
    bt_lookup_function look_up;
    bool has_ipv4, has_ipv6;
    bool loopback_only;
    bt_lookup *lookups[BT_RESOLVER_LOOKUPS];
} bt_resolver;

void bt_resolver_free(bt_resolver *resolver);

/* As a driver's `resolve`. An answer is given once, and asking again starts a new lookup.
 * Errors: ARGUMENT, NOT_FOUND, MEMORY, SYSTEM. */
baton_result bt_resolve(bt_resolver *resolver, const char *text, baton_address *addresses,
                        size_t capacity, size_t *count);

/* Sets a literal's scope from the name of its interface, if it has one. Errors: ARGUMENT. */
baton_result bt_resolve_zone(bt_parsed_address *parsed);

#endif
