/* sailor NAME [ADDRESS]: a bot's own process, on loopback at a 100 ms round trip and 5% loss. With
 * no address it hosts. It prints each notice, and what it sees whenever that changes. */
#include "raft/bot.h"
#include "raft/game/connection.h"

#include <string.h>

static void report(game *self, bool moving) {
    static char last[256];
    sighting seen = bot_look(self);
    char line[sizeof last];
    (void)snprintf(line, sizeof line,
                   "run %d crew %zu parts %zu paddles %zu riders %zu money %d price %d %s",
                   (int)seen.run, seen.crew, seen.parts, seen.paddles, seen.riders, (int)seen.money,
                   (int)seen.price, seen.x < CHUNK_METRES + 10 ? "moored" : "under way");
    if (strcmp(line, last) != 0) puts(line);
    memcpy(last, line, sizeof last);
    if (moving) {
        printf("%s: raft %llu at %.3f speed %.3f bodies %s; %s\n", self->holding ? "held" : "going",
               (unsigned long long)seen.raft, seen.x, seen.speed,
               self->live ? "dynamic" : "kinematic", line);
    }
}

int main(int argc, char **argv) {
    static catalogue parts;
    problem why;
    if (argc < 2 || !catalogue_read(RAFT_CATALOGUE, &parts, &why)) return 2;
    schema ids = schema_declare(&parts);
    wardrobe hats = hats_open(argv[1]);
    network_options options = {argv[1], "127.0.0.1", .no_lan = true,
                               .lag = {sizeof options.lag, 50000, .loss = 0.05}};
    baton_transport *transport;
    baton_session *session;
    must(connect_session(&options, &ids, argc > 2 ? JOINING : HOSTING, argv[2], &transport,
                         &session));
    game *self = game_open(session, &parts, &ids, &hats);
    char address[BATON_ADDRESS_TEXT_BYTES];
    baton_address bound;
    baton_transport_address(transport, &bound);
    printf("listening on %s\n", baton_address_format(&bound, address, sizeof address));

    uint64_t resumed = 0;
    for (unsigned notices = 0; !*self->over;) {
        bool held = self->holding;
        bot_play(self);
        game_frame(self);
        if (held && !self->holding) resumed = baton_tick(session);
        bool gone_on = resumed && baton_tick(session) >= resumed + 3;
        if (gone_on) resumed = 0;
        if (self->joined) report(self, gone_on || (self->holding && !held));
        if (self->notices != notices) printf("notice: %s\n", self->notice);
        notices = self->notices;
        fflush(stdout);
        baton_wait(session, 1000000);
    }
    printf("over: %s\n", self->over);
    game_close(self);
    hats_close(&hats);
    baton_transport_close(transport);
    baton_schema_destroy(ids.all);
    return 1;
}
