/* The smallest game: a ball that keeps rolling when its host dies.
 *
 *     hello host [PORT [ADDRESS]]    binds 127.0.0.1:7777 unless told otherwise
 *     hello join HOST:PORT
 *
 * Start a host and two others, then kill the host: in a second they have elected another. A lone
 * survivor has no majority, so it waits three seconds and then goes on adrift.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <baton/baton.h>

static void fail(const char *reason) {
    fprintf(stderr, "hello: %s\n", reason);
    exit(EXIT_FAILURE);
}

static void check(baton_result result) {
    if (result != BATON_OK) fail(baton_error_text());
}

/* The ball is in the world, so whoever is host rolls it on from where it is. */
static void tick(baton_session *session, baton_field ball) {
    baton_world *world = baton_session_world(session);
    bool hosting = baton_is_host(session);
    double metres;
    check(baton_get_float(world, BATON_SHARED, ball, &metres));
    if (hosting) check(baton_set_float(world, BATON_SHARED, ball, metres + 1.0 / 60));
    if (baton_tick(session) % 30 == 0)
        printf("ball at %.2f m, %zu playing%s\n", metres, baton_player_count(session),
               hosting ? ", hosted here" : "");
}

static void handle(baton_session *session, baton_field ball, const baton_event *event) {
    switch (event->kind) {
    case BATON_EVENT_TICK: tick(session, ball); break;
    case BATON_EVENT_HOLD: puts("the host is silent"); break;
    case BATON_EVENT_HOST_CHANGED: puts("there is a new host"); break;
    case BATON_EVENT_ADRIFT: puts("adrift: playing on without a majority"); break;
    case BATON_EVENT_REFUSED:
    case BATON_EVENT_KICKED:
    case BATON_EVENT_ENDED: fail(event->text); break;
    default: break;
    }
}

static uint32_t read_port(const char *text) {
    char *end;
    long port = strtol(text, &end, 10);
    if (*end || port < 1 || port > 65535) fail("PORT must be a number from 1 to 65535");
    return (uint32_t)port;
}

int main(int argc, char **argv) {
    bool hosting = argc >= 2 && argc <= 4 && strcmp(argv[1], "host") == 0;
    bool joining = argc == 3 && strcmp(argv[1], "join") == 0;
    if (!hosting && !joining) fail("say \"host [PORT [ADDRESS]]\" or \"join HOST:PORT\"");

    baton_schema *schema;
    baton_field ball;
    baton_field_config field = {
        .size = sizeof field, .name = "ball", .kind = BATON_KIND_FLOAT, .precision = 0.01};
    check(baton_schema_create(NULL, &schema));
    check(baton_schema_add_field(schema, BATON_TYPE_SHARED, &field, &ball));

    baton_udp_config udp = {.size = sizeof udp};
    if (hosting) {
        udp.port = argc > 2 ? read_port(argv[2]) : 7777;
        udp.bind = argc > 3 ? argv[3] : "127.0.0.1";
    } else if (baton_address_text_is_loopback(argv[2])) {
        udp.bind = "localhost";
    }

    baton_session *session;
    baton_session_config config = {.size = sizeof config, .schema = schema};
    check(baton_udp_open(&udp, &config.transport));
    check(hosting ? baton_host(&config, &session) : baton_join(&config, argv[2], &session));
    baton_schema_destroy(schema);

    for (;;) {
        check(baton_receive(session));
        for (baton_event event; baton_poll(session, &event);) handle(session, ball, &event);
        check(baton_send(session));
        fflush(stdout);
        baton_wait(session, 1000000);
    }
}
