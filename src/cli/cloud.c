/* The token comes only from the environment, since other users can read a command's words. */
#include "cli/cloud.h"

#include "cli/console.h"

#include <stdlib.h>

bool bt_cloud_open(const char *url, baton_cloud_provider **provider) {
    *provider = NULL;
    const char *usual = getenv("BATON_CLOUD");
    if (!url && usual && *usual) url = usual;
    if (!url) return true;
#ifdef BATON_HAS_CLOUD
    baton_http_cloud_config config = {
        .size = sizeof config, .url = url, .token = getenv("BATON_CLOUD_TOKEN")};
    if (baton_http_cloud_create(&config, provider) == BATON_OK) return true;
    bt_fail("--cloud: %s", baton_error_text());
#else
    bt_fail("--cloud: this baton was built without libcurl.");
#endif
    return false;
}
