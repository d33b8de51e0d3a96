#define _POSIX_C_SOURCE 200809L

#include "cluster.h"

#include "support/check.h"

#include <libpq-fe.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

/* Debian keeps the server's programs off the path. */
#define FIND_PROGRAMS "for bin in /usr/lib/postgresql/*/bin; do PATH=$bin:$PATH; done; "

daemon_process cluster;

const char *cluster_url(void) {
    static char url[64];
    snprintf(url, sizeof url, "postgresql://baton@127.0.0.1:%d/postgres", cluster.port);
    return url;
}

void cluster_start(void) {
    daemon_start(&cluster, FIND_PROGRAMS "exec postgres -D data -p $PORT -h 127.0.0.1 -k '' -F"
                                         " -c shared_buffers=16MB");
    for (int waited = 0; PQping(cluster_url()) != PQPING_OK; waited++) {
        assert_true(waited < 6000);
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
}

void cluster_crash(void) {
    daemon_stop(&cluster, SIGQUIT);
}

int cluster_set_up(void **state) {
    (void)state;
    daemon_prepare(&cluster);
    daemon_run(&cluster, FIND_PROGRAMS "initdb -D data -U baton -A trust -E UTF8 --no-locale -N");
    cluster_start();
    return 0;
}

int cluster_tear_down(void **state) {
    (void)state;
    daemon_remove(&cluster, SIGQUIT);
    return 0;
}

void cluster_sql(const char *sql) {
    PGconn *link = PQconnectdb(cluster_url());
    PGresult *result = PQexec(link, sql);
    assert_string_equal(PQerrorMessage(link), "");
    PQclear(result);
    PQfinish(link);
}

baton_store_provider *cluster_empty(void) {
    cluster_sql(
        "SET client_min_messages = error; DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    baton_store_provider *provider;
    baton_postgres_config config = {.size = sizeof config, .database = cluster_url()};
    assert_ok(baton_postgres_provider_create(&config, &provider));
    return provider;
}
