/* The lookup never blocks: it is asked again until it has an answer. */
#include "link/callee.h"

#include "base/address.h"
#include "base/error.h"
#include "base/text.h"

#include <string.h>

baton_result bt_callee_start(bt_callee *callee, baton_transport *transport, const char *text) {
    size_t length = strlen(text);
    if (length >= sizeof callee->text || !bt_is_printable(text, length)) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "the address must be printable text of under %zu bytes, as HOST:PORT.",
                       sizeof callee->text);
    }
    *callee = (bt_callee){0};
    memcpy(callee->text, text, length);
    return bt_callee_resolve(callee, transport);
}

baton_result bt_callee_resolve(bt_callee *callee, baton_transport *transport) {
    size_t count = 0;
    baton_result result = baton_transport_resolve(transport, callee->text, callee->addresses,
                                                  BT_CALLEE_ADDRESSES, &count);
    callee->resolving = result == BATON_PENDING;
    if (result == BATON_OK) callee->count = count;
    return callee->resolving ? BATON_OK : result;
}

bool bt_callee_may_answer(const bt_callee *callee, const baton_address *from) {
    for (size_t i = 0; i < callee->count; i++) {
        if (bt_address_equal(&callee->addresses[i], from)) return true;
    }
    return *callee->text == '\0';
}

void bt_callee_choose(bt_callee *callee, const baton_address *address) {
    callee->addresses[0] = *address;
    callee->count = 1;
}
