/* Who may write a world.
 *
 * A holder draws a token, puts it in the world's row, and keeps an advisory lock on it, which the
 * database drops with the connection. Every write locks that row first, and goes ahead only if no
 * one else has written or seized the world since this holder opened it. */
#ifndef BT_POSTGRES_HOLD_H
#define BT_POSTGRES_HOLD_H

#include "postgres/connection.h"

typedef struct bt_pg_world {
    bt_pg_connection connection;
    char name[BATON_MAX_STORED_NAME_BYTES + 1];
    uint64_t id;
    uint64_t token;                        /* 0 for a reader. */
    uint64_t former_writer, former_writes; /* As they were when it was opened. */
    uint64_t writes;                       /* That the database is known to have had. */
    uint64_t writing; /* What that will be, if the write in hand is answered. */
} bt_pg_world;

/* These fail as a provider does. */

/* Connects, and fills in all that follows the name. */
baton_result bt_pg_open(bt_pg_world *world, baton_store_access access, uint64_t fence);
/* Connects again, if that is needed. */
baton_result bt_pg_resume(bt_pg_world *world);
void bt_pg_close(bt_pg_world *world);

/* Begins a transaction in which the batch may be written. End it even after an error. */
baton_result bt_pg_begin_write(bt_pg_world *world, const baton_store_batch *batch);
baton_result bt_pg_end_write(bt_pg_world *world, baton_result result);

#endif
