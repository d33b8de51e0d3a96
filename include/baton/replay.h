/* Replays. A recording holds the world as one machine had it, and of a match only its start and its
 * input. Baton does no I/O: the game takes the bytes, and later hands them back. */
#ifndef BATON_REPLAY_H
#define BATON_REPLAY_H

#include <baton/play.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BATON_MAX_REPLAY_NOTE_BYTES = 16384,
    BATON_MAX_UNTAKEN_REPLAY_BYTES = 64 * 1024 * 1024 /* Past this, recording stops. */
};

/* What a file says of itself. */
typedef struct baton_replay_label {
    size_t size;
    /* Names the game's code, in up to 63 bytes. A match plays back only with the same steps. */
    const char *build;
    const void *note; /* Anything of the game's. */
    size_t note_length;
} baton_replay_label;

/* Attaches play, if need be. `label` may be NULL. A recording by the host, or by an owner, has the
 * fields that only they may see. Errors: ARGUMENT, STATE (it is recording), LIMIT, MEMORY. */
BATON_API baton_result baton_start_recording(baton_session *session,
                                             const baton_replay_label *label);
/* Gives what is to be appended to the file, which is about a second's play at a time, and often
 * nothing. It lives until the next call on the session. Errors: ARGUMENT, STATE; LIMIT or MEMORY,
 * once, after the last bytes of a recording that had to stop. */
BATON_API baton_result baton_take_recording(baton_session *session, const void **data,
                                            size_t *length);
/* The same, but it gives all the rest, and stops. */
BATON_API baton_result baton_stop_recording(baton_session *session, const void **data,
                                            size_t *length);

/* The label points into `data`. Errors: ARGUMENT, DATA, TOO_NEW. */
BATON_API baton_result baton_describe_replay(const void *data, size_t length,
                                             baton_replay_label *label);

/* A session that plays the file, with play attached, and with the usual frame and events. It is no
 * host, sees what the recorder did, and drops its requests. Only the transport's clock is used.
 * `data` is borrowed. A file that is cut short or damaged plays as far as it is whole. With a
 * `build` of NULL, any will do. Errors: ARGUMENT, DATA, TOO_NEW, MEMORY; SCHEMA, which says how the
 * build differs. */
BATON_API baton_result baton_play_replay(const baton_session_config *config, const void *data,
                                         size_t length, const char *build, baton_session **session);
/* The next frame runs up to that tick, or the last, with no BATON_EVENT_TICK before it. Going back
 * starts from the beginning. Errors: ARGUMENT, STATE (it is no replay). */
BATON_API baton_result baton_seek_replay(baton_session *session, uint64_t tick);

/* Ticks here are the recording's, from 1. */
typedef struct baton_replay_status {
    size_t size;
    uint64_t tick, ticks;
    uint64_t checksums; /* Of a match, that the steps have come to again. */
    /* The first at which they did not, or that could not be applied; or 0. */
    uint64_t diverged_tick;
    uint64_t lost_bytes; /* At the file's end, that are cut short or damaged. */
    uint32_t finished;   /* Nonzero: the recorder stopped it there. */
    uint32_t reserved;
} baton_replay_status;

/* Errors: ARGUMENT, STATE. */
BATON_API baton_result baton_get_replay_status(const baton_session *session,
                                               baton_replay_status *status);

#ifdef __cplusplus
}
#endif
#endif
