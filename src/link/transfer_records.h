/* What the two halves of transfers.h share: making and ending the record of a transfer. */
#ifndef BT_LINK_TRANSFER_RECORDS_H
#define BT_LINK_TRANSFER_RECORDS_H

#include "link/transfers.h"

/* NULL for lack of memory. `name` fits. */
bt_transfer *bt_transfers_add(bt_transfers *transfers, const char *name, size_t total_bytes);
/* Ends it here alone, and lets go of data that no one will be given. */
void bt_transfer_end(bt_transfers *transfers, bt_transfer *transfer, baton_transfer_state state,
                     const char *reason);

#endif
