/* What every other header shares: results, the allocator and the log.
 *
 * Conventions for the whole API:
 * - A call that can fail returns a baton_result, and leaves a sentence in baton_error_text().
 *   A call that fails changes nothing.
 * - A struct that starts with `size` may grow at its end. Set `size` to its sizeof and leave
 *   the rest zero: zero means default. Baton copies what it needs before the call returns.
 * - Any other struct keeps its layout for good, and can only find a use for members that are
 *   called `reserved`, which the caller leaves zero. Enums may gain values.
 * - What a _create makes, a _destroy ends; what an _open makes, a _close ends. A call is named for
 *   its object and then its verb, but most of those on a session or a world leave the object out.
 * - A `get` fills in a value or the state of its object; a `describe`, that of one of its items.
 * - The object comes first, then what is given, then what is filled in.
 * - Text is UTF-8.
 * - An object is used by one thread at a time. Separate objects share nothing.
 */
#ifndef BATON_CORE_H
#define BATON_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(BATON_BUILDING_SHARED)
#define BATON_API __declspec(dllexport)
#elif defined(__GNUC__)
#define BATON_API __attribute__((visibility("default")))
#else
#define BATON_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define BATON_VERSION "0.1.0"

/* The version of the library that is loaded, which may be newer than BATON_VERSION. */
BATON_API const char *baton_version(void);

enum {
    BATON_KEY_BYTES = 32,        /* Of a secret, or a public key. */
    BATON_KEY_TEXT_BYTES = 65,   /* Holds a public key in hexadecimal, and its terminator. */
    BATON_MAX_REASON_BYTES = 255 /* Of a reason for a refusal, a kick or an end. */
};

typedef enum baton_result {
    BATON_OK = 0,
    BATON_PENDING = 1,            /* No answer yet; ask again. */
    BATON_ERROR_ARGUMENT = 2,     /* An argument is missing, malformed or of the wrong kind. */
    BATON_ERROR_STATE = 3,        /* The call makes no sense at this moment. */
    BATON_ERROR_MEMORY = 4,       /* The allocator refused. */
    BATON_ERROR_LIMIT = 5,        /* A size, count or rate would pass its limit. */
    BATON_ERROR_RANGE = 6,        /* A value is NaN, infinite or outside its field's range. */
    BATON_ERROR_NOT_FOUND = 7,    /* No such name, key or index. */
    BATON_ERROR_STALE = 8,        /* The id names nothing that this machine has. */
    BATON_ERROR_DENIED = 9,       /* This machine is not the host, or not the field's writer. */
    BATON_ERROR_HIDDEN = 10,      /* This machine is outside the field's audience. */
    BATON_ERROR_SCHEMA = 11,      /* A declaration is wrong, or two schemas differ. */
    BATON_ERROR_DATA = 12,        /* Encoded bytes are damaged. */
    BATON_ERROR_SYSTEM = 13,      /* The operating system refused. */
    BATON_ERROR_UNAVAILABLE = 14, /* Stored data cannot be reached just now, and may well exist. */
    BATON_ERROR_TOO_NEW = 15      /* Stored data comes from a later build. */
} baton_result;

/* Why this thread's last failed call failed, for a person. Never NULL. The text lives until the
 * thread's next call into Baton that returns a result. */
BATON_API const char *baton_error_text(void);
/* For code that Baton calls, such as a provider or a migration, and for libraries built on it: sets
 * this thread's error text, and returns `result`. */
BATON_API baton_result baton_fail(baton_result result, const char *text);

/* Where memory comes from. Wherever a config takes one, NULL means the C library's. */
typedef struct baton_allocator {
    void *context;
    /* As realloc, except that `bytes` of 0 frees `block` and returns NULL. */
    void *(*resize)(void *context, void *block, size_t bytes);
} baton_allocator;

typedef enum baton_log_level {
    BATON_LOG_DEBUG = 1,
    BATON_LOG_INFO = 2,
    BATON_LOG_WARNING = 3,
    BATON_LOG_ERROR = 4
} baton_log_level;

/* Where log lines go. Wherever a config takes one, NULL means nowhere. */
typedef struct baton_logger {
    void *context;
    /* `line` has no line end and no control characters, and lives until the call returns.
     * `tag` names the part that speaks, such as "link". The sink must not call into Baton. */
    void (*write)(void *context, baton_log_level level, const char *tag, const char *line);
} baton_logger;

#ifdef __cplusplus
}
#endif
#endif
