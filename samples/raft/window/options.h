/* The command line. */
#ifndef RAFT_OPTIONS_H
#define RAFT_OPTIONS_H

#include "raft/game/connection.h"

typedef struct options {
    network_options network;
    const char *catalogue, *data, *join;
    bool host, alone;
} options;

/* It ends the program after a mistake, or --help. */
options options_read(int argc, char **argv);

#endif
