/* Saved worlds in PostgreSQL, for servers that share a database. Link with baton::postgres, which
 * needs libpq. */
#ifndef BATON_POSTGRES_H
#define BATON_POSTGRES_H

#include <baton/store_provider.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct baton_postgres_config {
    size_t size;
    /* As libpq takes it: "postgresql://user@host/name" or "host=... dbname=...". It is copied, and
     * no error text repeats a password from it. */
    const char *database;
    uint32_t timeout_ms; /* Of silence, after which the database is unavailable; 30,000. */
    uint32_t reserved;
} baton_postgres_config;

/* A shared provider. This does not connect: each open world has a connection of its own, which is
 * made again if it is lost. The tables are made with the first world. Its memory is the C
 * library's. Errors: ARGUMENT, MEMORY. */
BATON_API baton_result baton_postgres_provider_create(const baton_postgres_config *config,
                                                      baton_store_provider **provider);

#ifdef __cplusplus
}
#endif
#endif
