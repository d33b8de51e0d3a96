/* Baton: the multiplayer layer of a game. This header includes all the others. */
#ifndef BATON_BATON_H
#define BATON_BATON_H

#include <baton/archive.h>
#include <baton/audience.h>
#include <baton/cloud.h>
#include <baton/containers.h>
#include <baton/core.h>
#include <baton/discovery.h>
#include <baton/door.h>
#include <baton/drawn.h>
#include <baton/events.h>
#include <baton/fields.h>
#include <baton/flow.h>
#include <baton/identity.h>
#include <baton/impair.h>
#include <baton/interest.h>
#include <baton/levels.h>
#include <baton/link.h>
#include <baton/lobby.h>
#include <baton/match.h>
#include <baton/maths.h>
#include <baton/play.h>
#include <baton/players.h>
#include <baton/postgres.h>
#include <baton/profile.h>
#include <baton/relay.h>
#include <baton/relay_load.h>
#include <baton/replay.h>
#include <baton/requests.h>
#include <baton/rewind.h>
#include <baton/schema.h>
#include <baton/session.h>
#include <baton/sim.h>
#include <baton/stats.h>
#include <baton/status.h>
#include <baton/store.h>
#include <baton/store_provider.h>
#include <baton/succession.h>
#include <baton/transfers.h>
#include <baton/transport.h>
#include <baton/tree.h>
#include <baton/udp.h>
#include <baton/world.h>

#endif
