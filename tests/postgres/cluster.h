/* One PostgreSQL server for each test program. */
#ifndef TESTS_POSTGRES_CLUSTER_H
#define TESTS_POSTGRES_CLUSTER_H

#include "support/daemon.h"

#include <baton/postgres.h>

extern daemon_process cluster;

/* For cmocka_run_group_tests. */
int cluster_set_up(void **state);
int cluster_tear_down(void **state);

void cluster_start(void);
/* As a power cut would: it has to recover from its log. */
void cluster_crash(void);
const char *cluster_url(void);
void cluster_sql(const char *sql);
/* Drops every table, and gives a provider. */
baton_store_provider *cluster_empty(void);

#endif
