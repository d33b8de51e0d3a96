/* One HTTP request for a file of one folder. */
#ifndef BT_CLOUD_REQUEST_H
#define BT_CLOUD_REQUEST_H

#include <baton/cloud.h>

#include <curl/curl.h>

typedef struct bt_http_client {
    CURL *curl;
    char *folder; /* Its URL, which ends in a slash. */
    char *token;  /* Or NULL. */
    long timeout_ms;
} bt_http_client;

typedef struct bt_http_request {
    const char *method, *name;
    const char *condition, *version; /* Such as "If-Match" and an ETag; or NULL. */
    const void *data;                /* NULL for no body. */
    size_t length;
} bt_http_request;

typedef struct bt_http_answer {
    long status;
    char etag[BATON_MAX_CLOUD_VERSION_BYTES + 1]; /* Empty for none. */
    char *body;                                   /* For the caller to free, whatever the result. */
    size_t length;
} bt_http_answer;

/* Any status is an answer. Errors: UNAVAILABLE, MEMORY. */
baton_result bt_http_send(const bt_http_client *client, const bt_http_request *request,
                          bt_http_answer *answer);

#endif
