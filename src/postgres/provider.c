/* A database of worlds, as a provider. */
#include <baton/postgres.h>

#include "kit/config.h"
#include "postgres/address.h"
#include "postgres/records.h"
#include "postgres/tables.h"

#include <limits.h>
#include <stdlib.h>

enum {
    DEFAULT_TIMEOUT_MS = 30000
};

typedef struct database {
    baton_store_provider provider;
    int timeout_ms;
    char address[];
} database;

static bt_pg_connection connection_to(const database *home) {
    return (bt_pg_connection){.address = home->address, .timeout_ms = home->timeout_ms};
}

static baton_result check_name(const char *name) {
    if (name && *name && strlen(name) <= BATON_MAX_STORED_NAME_BYTES) return BATON_OK;
    return baton_fail(BATON_ERROR_ARGUMENT, "a stored world's name is 1 to 127 bytes.");
}

static void close_world(void *world) {
    bt_pg_close(world);
    free(world);
}

static baton_result open_world(void *context, const char *name, baton_store_access access,
                               uint64_t fence, void **opened) {
    *opened = NULL;
    BT_PG_TRY(check_name(name));
    bt_pg_world *world = calloc(1, sizeof *world);
    if (!world) return baton_fail(BATON_ERROR_MEMORY, "out of memory.");
    world->connection = connection_to(context);
    memcpy(world->name, name, strlen(name) + 1);
    baton_result result = bt_pg_open(world, access, fence);
    if (result == BATON_OK) {
        *opened = world;
    } else {
        close_world(world);
    }
    return result;
}

static baton_result read_world(void *world, uint64_t first, uint64_t last,
                               baton_record_visitor visit, void *context) {
    return bt_pg_read_records(world, first, last, visit, context);
}

static baton_result write_world(void *world, const baton_store_batch *batch) {
    baton_result result = bt_pg_begin_write(world, batch);
    if (result == BATON_OK) result = bt_pg_write_records(world, batch);
    return bt_pg_end_write(world, result);
}

static baton_result copy_world(void *opened, const char *name) {
    static const char sql[] =
        "WITH made AS (INSERT INTO baton_worlds (name) VALUES ($2) RETURNING id)"
        " INSERT INTO baton_records SELECT made.id, record.id, data"
        " FROM made, baton_records AS record WHERE world = $1";
    bt_pg_world *world = opened;
    BT_PG_TRY(check_name(name));
    BT_PG_TRY(bt_pg_resume(world));
    return bt_pg_run(&world->connection,
                     &(bt_pg_query){sql, .values = {bt_pg_number(world->id), bt_pg_text(name)}});
}

/* Holds the world for one statement, whose $1 is its id. */
static baton_result change(void *context, const char *name, bt_pg_query *query) {
    void *opened;
    baton_result result = open_world(context, name, BATON_STORE_WRITE, 0, &opened);
    if (!opened) return result;
    bt_pg_world *world = opened;
    query->values[0] = bt_pg_number(world->id);
    result = bt_pg_begin_write(world, &(baton_store_batch){.fence = UINT64_MAX});
    if (result == BATON_OK) result = bt_pg_run(&world->connection, query);
    result = bt_pg_end_write(world, result);
    close_world(world);
    return result;
}

static baton_result remove_world(void *context, const char *name) {
    static const char sql[] = "WITH gone AS (DELETE FROM baton_worlds WHERE id = $1)"
                              " DELETE FROM baton_records WHERE world = $1";
    return change(context, name, &(bt_pg_query){.sql = sql});
}

/* The fence was that of the sessions that knew it by its old name. */
static baton_result rename_world(void *context, const char *name, const char *new_name) {
    static const char sql[] =
        "UPDATE baton_worlds SET name = $2, fence = 0, written_fence = 0 WHERE id = $1";
    BT_PG_TRY(check_name(new_name));
    return change(context, name, &(bt_pg_query){sql, .values = {[1] = bt_pg_text(new_name)}});
}

typedef struct listing {
    baton_name_visitor visit;
    void *context;
} listing;

static baton_result take_name(void *context, const PGresult *row) {
    const listing *self = context;
    return self->visit(self->context, PQgetvalue(row, 0, 0));
}

static baton_result list_worlds(void *context, baton_name_visitor visit, void *visit_context) {
    bt_pg_connection connection = connection_to(context);
    baton_result result = bt_pg_reach_tables(&connection, false);
    if (result != BATON_OK) return result == BATON_ERROR_NOT_FOUND ? BATON_OK : result;
    result =
        bt_pg_run(&connection, &(bt_pg_query){"SELECT name FROM baton_worlds", .visit = take_name,
                                              .context = &(listing){visit, visit_context}});
    bt_pg_disconnect(&connection);
    return result;
}

baton_result baton_postgres_provider_create(const baton_postgres_config *config,
                                            baton_store_provider **provider) {
    if (!provider) return baton_fail(BATON_ERROR_ARGUMENT, "provider is NULL.");
    *provider = NULL;
    baton_postgres_config given = {.database = ""};
    BT_PG_TRY(bt_read_config(&given, sizeof given, config, "baton_postgres_config"));
    BT_PG_TRY(bt_pg_check_address(given.database));
    size_t address_bytes = strlen(given.database) + 1;
    database *home = malloc(sizeof *home + address_bytes);
    if (!home) return baton_fail(BATON_ERROR_MEMORY, "out of memory.");
    memcpy(home->address, given.database, address_bytes);
    uint32_t timeout_ms = given.timeout_ms ? given.timeout_ms : DEFAULT_TIMEOUT_MS;
    home->timeout_ms = timeout_ms < INT_MAX ? (int)timeout_ms : INT_MAX;
    home->provider = (baton_store_provider){.size = sizeof home->provider,
                                            .context = home,
                                            .shared = 1,
                                            .open = open_world,
                                            .close = close_world,
                                            .read = read_world,
                                            .write = write_world,
                                            .copy = copy_world,
                                            .remove = remove_world,
                                            .rename = rename_world,
                                            .list = list_worlds,
                                            .destroy = free};
    *provider = &home->provider;
    return BATON_OK;
}
