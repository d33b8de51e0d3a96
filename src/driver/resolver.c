/* Literals and "localhost" are answered on the spot. A transport on loopback looks nothing up,
 * since even the question would leave the machine. */
#include "driver/resolver.h"

#include "base/address.h"
#include "base/error.h"

#include <string.h>

typedef struct address_list {
    baton_address *items;
    size_t count, capacity;
} address_list;

void bt_resolver_free(bt_resolver *resolver) {
    for (size_t i = 0; i < BT_RESOLVER_LOOKUPS; i++) {
        bt_lookup_release(resolver->lookups[i]);
        resolver->lookups[i] = NULL;
    }
}

baton_result bt_resolve_zone(bt_parsed_address *parsed) {
    if (!parsed->zone[0] || parsed->address.family != BATON_FAMILY_IPV6) return BATON_OK;
    parsed->address.scope = bt_lookup_interface(parsed->zone);
    if (parsed->address.scope) return BATON_OK;
    return BT_FAIL(BATON_ERROR_ARGUMENT, "cannot use \"%s\": this machine has no interface \"%s\".",
                   parsed->host, parsed->zone);
}

static void add_if_diallable(const bt_resolver *resolver, address_list *list, baton_address address,
                             uint16_t port) {
    address.port = port;
    bool has_family = address.family == BATON_FAMILY_IPV4 ? resolver->has_ipv4 : resolver->has_ipv6;
    if (!has_family || bt_address_is_unspecified(&address)) return;
    for (size_t i = 0; i < list->count; i++) {
        if (bt_address_equal(&list->items[i], &address)) return;
    }
    if (list->count < list->capacity) list->items[list->count++] = address;
}

static baton_result resolve_literal(const bt_resolver *resolver, const char *text,
                                    bt_parsed_address *parsed, address_list *list) {
    BT_TRY(bt_resolve_zone(parsed));
    add_if_diallable(resolver, list, parsed->address, parsed->address.port);
    if (list->count) return BATON_OK;
    return BT_FAIL(BATON_ERROR_ARGUMENT,
                   "cannot dial \"%s\": it is an IPv%u address, and this transport has no socket "
                   "for those. Use an address of the other family, or bind both.",
                   text, parsed->address.family);
}

/* The place of this name's lookup; failing that, a free place; failing that, the place of an
 * answer that no one has come back for; or NULL. */
static bt_lookup **place_for(bt_resolver *resolver, const char *name) {
    bt_lookup **best = NULL;
    for (size_t i = 0; i < BT_RESOLVER_LOOKUPS; i++) {
        bt_lookup **place = &resolver->lookups[i];
        if (*place && strcmp(bt_lookup_name(*place), name) == 0) return place;
        if (!*place || (!best && bt_lookup_poll(*place))) best = place;
    }
    if (best) {
        bt_lookup_release(*best);
        *best = NULL;
    }
    return best;
}

static baton_result use_answer(const bt_resolver *resolver, const bt_parsed_address *parsed,
                               const bt_lookup_answer *answer, address_list *list) {
    if (answer->result != BATON_OK) {
        return BT_FAIL(answer->result,
                       "cannot find \"%s\": %s. Check its spelling, and this machine's network.",
                       parsed->host, answer->detail);
    }
    for (size_t i = 0; i < answer->count; i++) {
        add_if_diallable(resolver, list, answer->addresses[i], parsed->address.port);
    }
    if (list->count) return BATON_OK;
    return BT_FAIL(BATON_ERROR_NOT_FOUND, "\"%s\" has no address that this transport can dial.",
                   parsed->host);
}

static baton_result resolve_name(bt_resolver *resolver, const bt_parsed_address *parsed,
                                 address_list *list) {
    bt_lookup **place = place_for(resolver, parsed->host);
    if (!place) return BATON_PENDING;
    if (!*place) {
        BT_TRY(bt_lookup_start(resolver->look_up, parsed->host, place));
        return BATON_PENDING;
    }
    const bt_lookup_answer *answer = bt_lookup_poll(*place);
    if (!answer) return BATON_PENDING;
    baton_result result = use_answer(resolver, parsed, answer, list);
    bt_lookup_release(*place);
    *place = NULL;
    return result;
}

baton_result bt_resolve(bt_resolver *resolver, const char *text, baton_address *addresses,
                        size_t capacity, size_t *count) {
    bt_parsed_address parsed;
    BT_TRY(bt_parse_address(text, &parsed));
    uint16_t port = parsed.address.port;
    address_list list = {.items = addresses, .capacity = capacity};
    if (parsed.kind == BT_HOST_LOCALHOST) {
        add_if_diallable(resolver, &list, bt_loopback_address(BATON_FAMILY_IPV4, port), port);
        add_if_diallable(resolver, &list, bt_loopback_address(BATON_FAMILY_IPV6, port), port);
    } else if (parsed.kind == BT_HOST_LITERAL && bt_address_is_unspecified(&parsed.address)) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "cannot dial \"%s\": that stands for every address of a host. Use one of "
                       "them, or localhost:%u on the same machine.",
                       text, port);
    } else if (resolver->loopback_only && !baton_address_is_loopback(&parsed.address)) {
        return BT_FAIL(
            BATON_ERROR_ARGUMENT,
            "cannot dial \"%s\": this transport is bound to loopback, so it reaches only "
            "localhost and loopback addresses. Bind another address, or none.",
            text);
    } else if (parsed.kind == BT_HOST_LITERAL) {
        BT_TRY(resolve_literal(resolver, text, &parsed, &list));
    } else {
        BT_TRY(resolve_name(resolver, &parsed, &list));
    }
    *count = list.count;
    return BATON_OK;
}
