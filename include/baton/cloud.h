/* Where cloud copies of profiles are kept. A provider holds files by name, each with a version that
 * changes whenever it does, and writes only over the version that the writer read.
 *
 * Its functions block, and are called from one thread at a time, which may be a worker. One that
 * fails returns through baton_fail, with these results:
 *
 *   NOT_FOUND    of a read: it is certain that there is no such file
 *   STATE        of a write or a removal: the file is no longer in that version
 *   UNAVAILABLE  the cloud cannot be reached just now; a write may or may not have happened
 *   DENIED       it refuses this player, or cannot keep these promises
 */
#ifndef BATON_CLOUD_H
#define BATON_CLOUD_H

#include <baton/store_provider.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BATON_MAX_PROFILE_BYTES = 64 * 1024 * 1024, /* Of its file, here or in the cloud. */
    BATON_MAX_CLOUD_VERSION_BYTES = 255
};

typedef struct baton_cloud_file {
    const char *name;
    const char *version; /* Of a write, NULL means that there must be no such file. */
    const void *data;
    size_t length;
    uint64_t reserved[2];
} baton_cloud_file;

/* The file lives until it returns. Its result is the read's. */
typedef baton_result (*baton_cloud_visitor)(void *context, const baton_cloud_file *file);

typedef struct baton_cloud_provider {
    size_t size;
    void *context;
    baton_result (*read)(void *context, const char *name, baton_cloud_visitor visit,
                         void *visit_context);
    baton_result (*write)(void *context, const baton_cloud_file *file);
    baton_result (*remove)(void *context, const char *name, const char *version);
    void (*destroy)(void *context); /* May be NULL. */
} baton_cloud_provider;

/* Calls its `destroy`, once no profile uses it. NULL is ignored. */
BATON_API void baton_cloud_provider_destroy(baton_cloud_provider *provider);

typedef struct baton_http_cloud_config {
    size_t size;
    const char *url;     /* Of this player's folder, by http or https. No error text repeats it. */
    const char *token;   /* Sent as "Authorization: Bearer TOKEN"; none. */
    uint32_t timeout_ms; /* Of one request; 5,000. */
    uint32_t reserved;
} baton_http_cloud_config;

/* GET, PUT and DELETE, with ETags for versions. Before its first read it checks that the server
 * honours If-Match and If-None-Match, and one that does not is DENIED. Link with baton::cloud,
 * which needs libcurl. Its memory is the C library's. Errors: ARGUMENT, MEMORY, SYSTEM. */
BATON_API baton_result baton_http_cloud_create(const baton_http_cloud_config *config,
                                               baton_cloud_provider **provider);

#ifdef __cplusplus
}
#endif
#endif
