/* baton admin: gives one order to a dedicated server on this machine, and prints its reply. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/data_folder.h"
#include "cli/files.h"
#include "cli/flags.h"
#include "cli/order_socket.h"
#include "kit/prose.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The verb, who, and the reason, as order_socket.h has them. */
typedef struct order {
    char text[BT_MAX_ORDER_BYTES];
    size_t length, word_count;
    bool too_long;
} order;

static void add_word(order *self, const char *word) {
    size_t bytes = strlen(word) + 1;
    self->too_long = self->too_long || bytes > sizeof self->text - self->length;
    if (self->too_long) return;
    if (self->word_count++ > 2) self->text[self->length - 1] = ' ';
    memcpy(self->text + self->length, word, bytes);
    self->length += bytes;
}

/* Leaves only the flags in argv, and returns how many words that is. */
static int take_order(order *self, int argc, char **argv) {
    int kept = 1;
    bool flags_ended = false;
    for (int at = 1; at < argc; at++) {
        bool has_value = strcmp(argv[at], "--data") == 0 || strcmp(argv[at], "--port") == 0;
        if (flags_ended || argv[at][0] != '-') {
            add_word(self, argv[at]);
        } else if (strcmp(argv[at], "--") == 0) {
            flags_ended = true;
        } else {
            argv[kept++] = argv[at];
            if (has_value && at + 1 < argc) argv[kept++] = argv[++at];
        }
    }
    return kept;
}

static int check_order(const order *self) {
    static const struct {
        const char *verb, *form;
        size_t least, most;
    } verbs[] = {{"players", "", 1, 1},
                 {"bans", "", 1, 1},
                 {"stop", "", 1, 1},
                 {"kick", " WHO [REASON]", 2, SIZE_MAX},
                 {"ban", " WHO [REASON]", 2, SIZE_MAX},
                 {"unban", " ID", 2, 2}};
    if (self->too_long) {
        return bt_wrong_call("admin", "an order may be up to %d bytes.", BT_MAX_ORDER_BYTES);
    }
    for (size_t i = 0; i < sizeof verbs / sizeof *verbs; i++) {
        if (strcmp(verbs[i].verb, self->text) != 0) continue;
        if (self->word_count >= verbs[i].least && self->word_count <= verbs[i].most) {
            return BT_EXIT_SUCCESS;
        }
        return bt_wrong_call("admin", "the form is `baton admin %s%s`.", self->text, verbs[i].form);
    }
    return bt_wrong_call("admin", "the orders are players, kick, ban, unban, bans and stop.");
}

typedef struct search {
    const char *data;
    unsigned ports[2]; /* Of the first that answer, the lower first. */
} search;

static void try_port(void *context, const char *name) {
    search *self = context;
    if (name[0] < '1' || name[strspn(name, "0123456789")] || self->ports[1]) return;
    unsigned port = (unsigned)strtoul(name, NULL, 10);
    int64_t call = bt_hotline_dial(self->data, port);
    if (call == BT_NO_CALL) return;
    bt_call_hang_up(call);
    unsigned other = self->ports[0];
    bool lower = !other || port < other;
    self->ports[0] = lower ? port : other;
    self->ports[1] = lower ? other : port;
}

/* Returns the port of the only server that answers, or says why and returns 0. */
static unsigned find_server(const char *data) {
    bt_path path;
    search servers = {.data = data};
    if (!(bt_path_join(&path, data, "operator") &&
          bt_visit_folder(path.text, try_port, &servers)) &&
        errno != ENOENT) {
        bt_fail("cannot look in \"%s\": %s. Only the server's user and root may.", data,
                strerror(errno));
        return 0;
    }
    const unsigned *found = servers.ports;
    if (!found[0]) bt_fail("no server is running with the data folder \"%s\"; use --data.", data);
    if (found[1]) bt_fail("servers are at ports %u and %u; use --port.", found[0], found[1]);
    return found[1] ? 0 : found[0];
}

/* Returns whether all of it came. */
static bool take_reply(int64_t call, bt_prose *reply) {
    char block[4096];
    ptrdiff_t got;
    while ((got = bt_call_read(call, block, sizeof block)) > 0) {
        bt_prose_add(reply, block, (size_t)got);
    }
    return got == 0 && !reply->failed;
}

static int print_reply(const bt_prose *reply, bool whole) {
    if (!reply->length) return bt_fail("the server did not answer.");
    bool done = reply->data[0] == '0';
    for (const char *line = reply->data + 1; *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        if (done) bt_print_line(NULL, line, length);
        if (!done) bt_fail("%.*s", (int)length, line);
        line += length;
    }
    if (!whole) return bt_fail("the server's answer was cut short.");
    return done ? bt_finish_report() : BT_EXIT_FAILURE;
}

static bool write_all(int64_t call, const char *bytes, size_t length) {
    return !length || bt_call_write(call, bytes, length) == (ptrdiff_t)length;
}

/* `prefix` goes before the verb. */
static int give_order(const order *self, const char *prefix, const char *data, unsigned port) {
    int64_t call = bt_hotline_dial(data, port);
    if (call == BT_NO_CALL) {
        return bt_fail("cannot reach a server at port %u through \"%s\": %s.", port, data,
                       strerror(errno));
    }
    bool sent = write_all(call, prefix, strlen(prefix)) &&
                write_all(call, self->text, self->length) && bt_call_finish_writing(call);
    bt_prose reply = {0};
    bool whole = sent && take_reply(call, &reply);
    bt_call_hang_up(call);
    int status =
        sent ? print_reply(&reply, whole) : bt_fail("the server would not take the order.");
    bt_prose_free(&reply);
    return status;
}

int bt_command_admin(int argc, char **argv) {
    const char *data = NULL;
    uint64_t port = 0;
    bool by_id = false;
    const bt_flag flags[] = {{"--data", "DIR", "The server's data folder.", .text = &data},
                             {"--port", "N", "Which server, if several share that folder.",
                              .whole = &port, .min = 1, .max = UINT16_MAX},
                             {"--id", NULL,
                              "For ban: WHO is an account's id, whose player need not be here.",
                              .given = &by_id},
                             {0}};
    const bt_usage usage = {
        .name = "admin",
        .forms = "baton admin players|bans|stop [options]\n"
                 "baton admin kick|ban WHO [REASON] [options]\n"
                 "baton admin unban ID [options]",
        .summary = "Gives an order to a dedicated server on this machine, as the server's user or "
                   "as root. WHO is a player's name or id, or the first 8 or more digits of their "
                   "key. The server logs each order.",
        .example = "baton admin players\n"
                   "baton admin ban Eve spawn camping --data /var/lib/dash",
        .flags = flags,
        .operand = ""};
    order given = {0};
    bt_call call;
    if (!bt_flags_parse(&usage, take_order(&given, argc, argv), argv, &call)) return call.status;
    int status = check_order(&given);
    if (status != BT_EXIT_SUCCESS) return status;

    bt_data_folder usual;
    if (!data && (!bt_data_folder_open(&usual, NULL) || !usual.path.text[0])) {
        return BT_EXIT_FAILURE;
    }
    if (!data) data = usual.path.text;
    if (!port) port = find_server(data);
    const char *prefix = by_id && strcmp(given.text, "ban") == 0 ? "id-" : "";
    return port ? give_order(&given, prefix, data, (unsigned)port) : BT_EXIT_FAILURE;
}
