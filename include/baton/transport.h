/* The one door through which datagrams, time and randomness reach the core.
 *
 * Most games open a ready-made transport (udp.h, impair.h, sim.h) and hand it to a session.
 * baton_transport_open is for carrying Baton over something else.
 */
#ifndef BATON_TRANSPORT_H
#define BATON_TRANSPORT_H

#include <baton/core.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BATON_MAX_DATAGRAM_BYTES = 1200,
    BATON_PULSE_SECRET_BYTES = 64,
    BATON_ADDRESS_TEXT_BYTES = 64 /* Holds any formatted address and its terminator. */
};

typedef enum baton_family {
    BATON_FAMILY_NONE = 0,
    BATON_FAMILY_IPV4 = 4,
    BATON_FAMILY_IPV6 = 6,
    /* A Steam user, with port 0. A driver gives this family only to what Steam has authenticated,
     * since a session takes it for the player's account. */
    BATON_FAMILY_STEAM = 8
} baton_family;

/* Unused bytes are zero, so two addresses are equal exactly when their bytes are. */
typedef struct baton_address {
    uint16_t family; /* A baton_family. */
    uint16_t port;
    uint32_t scope;    /* The interface of a link-local IPv6 address. */
    uint8_t bytes[16]; /* In network order; IPv4 uses the first four, and Steam eight. */
} baton_address;

/* Writes "192.0.2.1:7777", "[2001:db8::1]:7777" or "steam:ID", cut to fit `capacity`, and returns
 * `text`. */
BATON_API const char *baton_address_format(const baton_address *address, char *text,
                                           size_t capacity);
BATON_API bool baton_address_is_loopback(const baton_address *address);

typedef struct baton_datagram {
    baton_address peer;  /* Where it came from, or goes to. */
    baton_address local; /* The address that was dialled, or to answer from; may be all zero. */
    uint32_t length;
    uint8_t data[BATON_MAX_DATAGRAM_BYTES];
} baton_datagram;

/* A datagram that a driver sends by itself, once a beat, while the game's thread is away. */
typedef struct baton_pulse {
    size_t size;
    /* Fills a datagram's data and returns its length. It uses only its arguments, so any thread may
     * call it. Beats count up from 1 for the driver's whole life. If NULL, nothing is sent yet. */
    uint32_t (*write)(const uint8_t *secret, uint64_t beat, uint8_t *data);
    baton_address peer, local;
    uint8_t secret[BATON_PULSE_SECRET_BYTES];
} baton_pulse;

/* What happened between two check-ins. */
typedef struct baton_absence {
    size_t size;
    uint64_t silent_us;  /* The longest stretch with neither the game nor a beat. */
    uint64_t covered_us; /* For how long, in all, beats stood in for the game. */
    uint64_t pulses_sent, pulse_bytes_sent; /* The datagrams of those beats, for the counters. */
} baton_absence;

/* What a transport is made of. Only `wait` may block. `now_us` and `random` are required; a
 * driver without the others is a clock with no network. */
typedef struct baton_driver {
    size_t size;
    void *context;
    /* Monotonic microseconds from any origin. It keeps counting while the machine sleeps. */
    uint64_t (*now_us)(void *context);
    /* Bytes fit for keys. */
    void (*random)(void *context, void *bytes, size_t length);
    /* Fills up to `capacity` datagrams and returns how many. One that was too long to fit is
     * handed over with a length of 0, so that it is counted as junk. */
    size_t (*receive)(void *context, baton_datagram *datagrams, size_t capacity);
    /* A datagram that cannot be sent is lost, like any other. */
    void (*send)(void *context, const baton_datagram *datagrams, size_t count);
    /* Returns when a datagram is waiting, at `until_us`, or sooner. */
    void (*wait)(void *context, uint64_t until_us);
    /* Turns "HOST:PORT" into the addresses that this transport can dial: at least one and at
     * most `capacity`. Returns BATON_PENDING while a lookup runs; the caller asks again. */
    baton_result (*resolve)(void *context, const char *text, baton_address *addresses,
                            size_t capacity, size_t *count);
    /* The address that the transport is bound to. */
    void (*address)(void *context, baton_address *address);
    void (*close)(void *context);

    /* The pulse: all three, or none. The game is away unless it checks in, sends or waits. */

    /* Keeps a copy of `pulse` under a nonzero id, or forgets that id for NULL. Only a new id may
     * fail, with BATON_ERROR_MEMORY. */
    baton_result (*set_pulse)(void *context, uint64_t id, const baton_pulse *pulse);
    /* From now on, beat after each `interval_us` of an absence, for its first `limit_us`. An
     * interval of 0 is never, as at first. Drop each pulse with the chance `loss`. */
    void (*allow_absence)(void *context, uint64_t interval_us, uint64_t limit_us, double loss);
    /* Called once a frame. Fills in what has happened since the last call. */
    void (*check_in)(void *context, baton_absence *absence);
} baton_driver;

typedef struct baton_transport baton_transport;

/* On success the transport owns the driver's context, and closes it in baton_transport_close.
 * Errors: ARGUMENT, MEMORY. */
BATON_API baton_result baton_transport_open(const baton_driver *driver,
                                            const baton_allocator *allocator,
                                            baton_transport **transport);
/* Runs on the pulse's own thread, perhaps while the game's is in another of the driver's functions.
 */
typedef void (*baton_pulse_sender)(void *context, const baton_datagram *datagrams, size_t count);
/* The same, for a driver on a real machine that has no pulse of its own. The transport brings a
 * thread for one, and uses the system's time and randomness. The driver needs `receive`, `send`,
 * `wait`, `resolve` and `address`. Errors: also SYSTEM. */
BATON_API baton_result baton_transport_open_pulsing(const baton_driver *driver,
                                                    baton_pulse_sender send_pulses,
                                                    const baton_allocator *allocator,
                                                    baton_transport **transport);
/* Close a transport after the session that uses it is destroyed. NULL is ignored. */
BATON_API void baton_transport_close(baton_transport *transport);

/* Each of these calls the driver's function of the same name. While a session uses the
 * transport, leave `receive` and the pulse to it. */
BATON_API uint64_t baton_transport_now_us(baton_transport *transport);
BATON_API void baton_transport_random(baton_transport *transport, void *bytes, size_t length);
BATON_API size_t baton_transport_receive(baton_transport *transport, baton_datagram *datagrams,
                                         size_t capacity);
BATON_API void baton_transport_send(baton_transport *transport, const baton_datagram *datagrams,
                                    size_t count);
BATON_API void baton_transport_wait(baton_transport *transport, uint64_t until_us);
BATON_API baton_result baton_transport_resolve(baton_transport *transport, const char *text,
                                               baton_address *addresses, size_t capacity,
                                               size_t *count);
/* The family is BATON_FAMILY_NONE where there is no network. */
BATON_API void baton_transport_address(baton_transport *transport, baton_address *address);
/* A transport with no pulse accepts any, and sends none. Errors: ARGUMENT, MEMORY. */
BATON_API baton_result baton_transport_set_pulse(baton_transport *transport, uint64_t id,
                                                 const baton_pulse *pulse);
BATON_API void baton_transport_allow_absence(baton_transport *transport, uint64_t interval_us,
                                             uint64_t limit_us, double loss);
/* With no pulse, `silent_us` is UINT64_MAX. Set `absence->size` first. Errors: ARGUMENT. */
BATON_API baton_result baton_transport_check_in(baton_transport *transport, baton_absence *absence);

#ifdef __cplusplus
}
#endif
#endif
