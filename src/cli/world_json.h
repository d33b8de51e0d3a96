/* A world as JSON, which docs/protocol/saves.md describes. Both return an exit status, and have
 * said why if that is a failure. */
#ifndef BT_CLI_WORLD_JSON_H
#define BT_CLI_WORLD_JSON_H

#include <baton/archive.h>

#include <stdio.h>

enum {
    BT_WORLD_JSON_VERSION = 1
};

/* The stream's own errors are left for the caller to find. */
int bt_world_export(baton_archive *archive, FILE *stream);
/* The archive is finished. Destroy it even after a failure. */
int bt_world_import(const char *path, baton_archive **archive);

#endif
