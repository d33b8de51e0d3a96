/* Reading and writing a world's records. Both fail as a provider does. */
#ifndef BT_POSTGRES_RECORDS_H
#define BT_POSTGRES_RECORDS_H

#include "postgres/hold.h"

baton_result bt_pg_read_records(bt_pg_world *world, uint64_t first, uint64_t last,
                                baton_record_visitor visit, void *context);
/* Within a transaction. */
baton_result bt_pg_write_records(bt_pg_world *world, const baton_store_batch *batch);

#endif
