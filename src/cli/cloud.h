/* The cloud of `--cloud`. */
#ifndef BT_CLI_CLOUD_H
#define BT_CLI_CLOUD_H

#include <baton/cloud.h>

/* `url` is the flag's value, or NULL. With no cloud, the provider is NULL. Returns false once it
 * has said what is wrong. */
bool bt_cloud_open(const char *url, baton_cloud_provider **provider);

#endif
