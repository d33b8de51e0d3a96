/* Lag compensation: judging a request by the world that its sender was drawing. It needs
 * baton_attach_play everywhere, with `rewind` set on every machine that may host. */
#ifndef BATON_REWIND_H
#define BATON_REWIND_H

#include <baton/play.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As baton_request, but it carries the moment that the reads of drawn.h now show. */
BATON_API baton_result baton_request_timed(baton_session *session, const char *name,
                                           const void *data, size_t length, uint64_t *request);

/* The other two are about the BATON_EVENT_REQUEST that is being handled. Its moment is brought
 * forward to within `rewind_ms`, to what its sender's link makes plausible, and to when this
 * machine became the host. One that carries none has the present. Errors: ARGUMENT; STATE, if no
 * request is being handled or `rewind` is not set. */

typedef struct baton_moment {
    size_t size;
    double tick;    /* The host's, with a fraction. */
    double clock_s; /* As baton_clock_us was then. */
    double age_s;
    uint32_t clamped; /* Nonzero: the sender named another. */
    uint32_t reserved;
} baton_moment;

BATON_API baton_result baton_get_moment(baton_session *session, baton_moment *moment);

/* Gives a world to read with fields.h, containers.h and baton_get_pose, which has the entity and
 * its ancestors as they were at that moment: rounded, and between two states as they were drawn. It
 * lives until the next call. An entity that has been despawned since is still there.
 * Errors: also STALE (it did not exist then, or is of a rollback type), MEMORY. */
BATON_API baton_result baton_rewind(baton_session *session, baton_entity entity,
                                    const baton_world **past);

#ifdef __cplusplus
}
#endif
#endif
