/* What the peer program and the tests that run it must agree on. */
#ifndef TESTS_REAL_PEER_LIMITS_H
#define TESTS_REAL_PEER_LIMITS_H

enum {
    MAX_ORDERS = 4096 /* From one peer: over three minutes' worth. */
};

#endif
