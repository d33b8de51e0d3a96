/* Starting the players of games/ledger. */
#include "cli/ledger.h"

static process *await_coin(process *player) {
    await_line(player, OUT, "earned...confirmed");
    return player;
}

process *host_as(const char *name) {
    return await_coin(start("baton run games/ledger --host --name %s --data %s" LOCAL, name, name));
}

process *join_as(const char *name, process *member) {
    return await_coin(start("baton run games/ledger --join %s --name %s --data %s" LOCAL,
                            address_of(member), name, name));
}

const char *player_id(const process *player) {
    static const char before[] = "joined as ";
    char *id = NULL;
    for (char *at = strstr(said(player, OUT), before); at; at = strstr(at + 1, before)) {
        id = at + strlen(before);
    }
    assert_non_null(id);
    id[strcspn(id, "\n")] = '\0';
    assert_true(strlen(id) >= 16);
    return id;
}
