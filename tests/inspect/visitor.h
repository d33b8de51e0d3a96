/* Real HTTP on loopback, to the inspector of a peer in a simulated party. The party plays on while
 * an answer is awaited, since that is when the inspector works. */
#ifndef TESTS_INSPECT_VISITOR_H
#define TESTS_INSPECT_VISITOR_H

#include "kit/prose.h"
#include "session/party.h"

#include <baton/inspector.h>

#include <jansson.h>

typedef struct site {
    party *party; /* With NULL, the inspector is served by hand. */
    baton_inspector *inspector;
} site;

typedef struct answer {
    int status;
    const char *head, *body; /* They live until the next visit. */
} answer;

/* At a free port. `token` may be NULL. */
site inspect(peer *watched, const char *token);

/* A socket on which these bytes have been sent. */
int call(const site *at, const char *request);
/* `headers` are whole lines. */
answer visit(const site *at, const char *method, const char *path, const char *headers);
answer get(const site *at, const char *path);
/* Its status must be 200. It lives until the next one. */
json_t *get_json(const site *at, const char *format, ...) BT_PRINTF(2, 3);
/* The member of a JSON array whose `key` is that text. */
json_t *find_by(const json_t *array, const char *key, const char *text);

#endif
