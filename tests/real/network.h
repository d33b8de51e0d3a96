/* A real network for a troupe: a namespace for each peer, and a veth pair from each to a bridge.
 *
 * All of it is inside a user namespace of the test's own, so it needs no root and has no way out.
 * No namespace has a name, so the kernel removes each with the last process that uses it. */
#ifndef TESTS_REAL_NETWORK_H
#define TESTS_REAL_NETWORK_H

#include "real/troupe.h"

/* As gather, on a new network. Skips the test, and says why, where the system forbids one. */
void gather_on_network(troupe *all, size_t count);

/* Takes the peer's port on the bridge down, or up. It is away meanwhile. */
void unplug(troupe *all, peer *one);
void plug_in(troupe *all, peer *one);

/* From now on, the firewall of `to` drops all that `from` sends. */
void cut(const troupe *all, const peer *from, const peer *to);
/* Ends every cut. No one who lives is away any more. */
void heal(troupe *all);

#endif
