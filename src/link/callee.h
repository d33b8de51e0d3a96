/* Whom a link dials when it is given text: a name to look up, and then every address that it has.
 * The first of them to answer gets the link. */
#ifndef BT_LINK_CALLEE_H
#define BT_LINK_CALLEE_H

#include <baton/transport.h>

enum {
    BT_CALLEE_TEXT_BYTES = 320,
    BT_CALLEE_ADDRESSES = 8
};

/* All zero for a dial of one address. */
typedef struct bt_callee {
    char text[BT_CALLEE_TEXT_BYTES];
    baton_address addresses[BT_CALLEE_ADDRESSES];
    size_t count;
    bool resolving;
} bt_callee;

/* Each is BATON_OK also while the lookup runs. Errors: ARGUMENT, and those of the transport. */
baton_result bt_callee_start(bt_callee *callee, baton_transport *transport, const char *text);
baton_result bt_callee_resolve(bt_callee *callee, baton_transport *transport);

bool bt_callee_may_answer(const bt_callee *callee, const baton_address *from);
/* From now on, only this one of its addresses is dialled or heard. */
void bt_callee_choose(bt_callee *callee, const baton_address *address);

#endif
