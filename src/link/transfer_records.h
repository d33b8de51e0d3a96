/* The records of an endpoint's transfers. Any peer can leave offers waiting, so nothing that is
 * done for each message or each event looks at them all. */
#ifndef BT_LINK_TRANSFER_RECORDS_H
#define BT_LINK_TRANSFER_RECORDS_H

#include "link/transfers.h"

/* It lasts until a transfer is added, routed or swept. */
typedef struct bt_transfer_range {
    bt_transfer **items;
    size_t count;
} bt_transfer_range;

/* NULL for lack of memory. `name` fits. */
bt_transfer *bt_transfers_add(bt_transfers *transfers, const char *name, size_t total_bytes);
/* NULL if there is none. */
bt_transfer *bt_transfers_find(const bt_transfers *transfers, baton_transfer id);
bt_transfer_range bt_transfers_of_link(const bt_transfers *transfers, bt_link_id link);

/* Puts it in line to be polled, unless it is there. */
void bt_transfer_note_news(bt_transfers *transfers, bt_transfer *transfer);
/* Takes the first out of that line; NULL if it is empty. */
bt_transfer *bt_transfers_next_with_news(bt_transfers *transfers);

/* Every change of state goes through here, so that the link knows how much it is to await. */
void bt_transfer_enter(bt_transfers *transfers, bt_transfer *transfer, baton_transfer_state state);
void bt_transfer_drop_data(const bt_transfers *transfers, bt_transfer *transfer);
/* Ends it here alone, and lets go of data that no one will be given. */
void bt_transfer_end(bt_transfers *transfers, bt_transfer *transfer, baton_transfer_state state,
                     const char *reason);
/* Frees those that both ends have finished with. */
void bt_transfers_sweep(bt_transfers *transfers);

#endif
