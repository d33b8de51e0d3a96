/* The three tables that hold a database's worlds. docs/protocol/saves.md describes them. */
#ifndef BT_POSTGRES_TABLES_H
#define BT_POSTGRES_TABLES_H

#include "postgres/connection.h"

/* Connects, and checks their layout. If they are missing, `make` makes them.
 * Errors: NOT_FOUND, TOO_NEW, and the connection's. */
baton_result bt_pg_reach_tables(bt_pg_connection *connection, bool make);

#endif
