/* One connection to the database. No call waits longer than the timeout for a sign of life. */
#ifndef BT_POSTGRES_CONNECTION_H
#define BT_POSTGRES_CONNECTION_H

#include <baton/store_provider.h>

#include <libpq-fe.h>
#include <stdbool.h>
#include <string.h>

#define BT_PG_TRY(call)                                                                            \
    do {                                                                                           \
        baton_result tried = (call);                                                               \
        if (tried != BATON_OK) return tried;                                                       \
    } while (0)

enum {
    BT_PG_MAX_VALUES = 5
};

/* The catalogue's numbers for them, which never change. */
typedef enum bt_pg_type {
    BT_PG_BYTES = 17,
    BT_PG_NUMBER = 20,
    BT_PG_TEXT = 25,
    BT_PG_BYTES_ARRAY = 1001,
    BT_PG_NUMBER_ARRAY = 1016
} bt_pg_type;

typedef struct bt_pg_value {
    bt_pg_type type;
    uint64_t number;
    const void *data; /* For the other types, in PostgreSQL's binary form. */
    size_t length;
} bt_pg_value;

/* Of a query whose columns are all bigint. */
typedef struct bt_pg_answer {
    bool found;
    uint64_t columns[BT_PG_MAX_VALUES]; /* Of its last row. */
} bt_pg_answer;

typedef struct bt_pg_query {
    const char *sql; /* It may be several statements if nothing else here is set. */
    bt_pg_value values[BT_PG_MAX_VALUES];
    bt_pg_answer *answer;
    /* Gets each row, in binary, as a result of its own. Any result but BATON_OK is the query's. */
    baton_result (*visit)(void *context, const PGresult *row);
    void *context;
} bt_pg_query;

typedef struct bt_pg_connection {
    const char *address;
    int timeout_ms;
    bool writes;  /* It must reach a primary, and an unexplained failure is a failed write. */
    PGconn *link; /* NULL while there is none. */
} bt_pg_connection;

/* False if it was never made, or is known to be lost. */
bool bt_pg_is_connected(bt_pg_connection *connection);
/* Errors: UNAVAILABLE, SYSTEM. */
baton_result bt_pg_connect(bt_pg_connection *connection);
void bt_pg_disconnect(bt_pg_connection *connection);

/* Errors: UNAVAILABLE, DATA, SYSTEM; STATE, for a name that is taken. */
baton_result bt_pg_run(bt_pg_connection *connection, const bt_pg_query *query);
/* Leaves the error text as it is, and disconnects if it fails. */
void bt_pg_run_quietly(bt_pg_connection *connection, const char *sql);
/* Ends a transaction: commits it if `result` is BATON_OK, and otherwise returns that. */
baton_result bt_pg_finish(bt_pg_connection *connection, baton_result result);

/* Big-endian, in 4 or 8 bytes. Returns where it ends. */
uint8_t *bt_pg_put_number(uint8_t *at, uint64_t number, size_t bytes);
uint64_t bt_pg_get_number(const PGresult *row, int column);

static inline bt_pg_value bt_pg_number(uint64_t number) {
    return (bt_pg_value){.type = BT_PG_NUMBER, .number = number};
}

static inline bt_pg_value bt_pg_text(const char *text) {
    return (bt_pg_value){.type = BT_PG_TEXT, .data = text, .length = strlen(text)};
}

#endif
