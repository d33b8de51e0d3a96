/* Each order is logged as it came, with its outcome. */
#include "cli/operator.h"

#include "cli/console.h"
#include "kit/prose.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    LISTEN_INTERVAL_US = 50000,
    CHORES_INTERVAL_US = 1000000,
    MIN_PREFIX = 8 /* Of an id, to stand for it. */
};

typedef struct order {
    bt_operator *desk;
    baton_session *session;
    const char *verb, *who, *reason; /* Empty if not given. */
    bt_prose reply;
    char refusal[512];
} order;

static bool refuse(order *self, const char *format, ...) BT_PRINTF(2, 3);

static bool refuse(order *self, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(self->refusal, sizeof self->refusal, format, values);
    va_end(values);
    return false;
}

static bool check(order *self, baton_result result) {
    if (result == BATON_ERROR_DENIED) {
        return refuse(self, "this server is not the host. Give the order to the one that is.");
    }
    return result == BATON_OK || refuse(self, "%s", baton_error_text());
}

static baton_player_info describe(baton_session *session, baton_player player) {
    baton_player_info info = {.size = sizeof info};
    (void)baton_describe_player(session, player, &info);
    return info;
}

static bool list_players(order *self) {
    for (size_t i = 0; i < baton_player_count(self->session); i++) {
        baton_player_info info = describe(self->session, baton_player_at(self->session, i));
        bt_prose_print(&self->reply, "%s\t%s\t%s\t%s\t%s\n", info.identity, info.name,
                       info.verified ? "verified" : "anonymous", info.tier, info.identity_name);
    }
    return true;
}

static bool list_bans(order *self) {
    for (size_t i = 0;; i++) {
        baton_ban_info ban = {.size = sizeof ban};
        baton_result result = baton_describe_ban(self->session, i, &ban);
        if (result != BATON_OK) return result == BATON_ERROR_NOT_FOUND || check(self, result);
        bt_prose_print(&self->reply, "%s\t%s\t%s\n", ban.id, ban.name, ban.reason);
    }
}

/* Counts those who answer to `who`. A whole id beats every name, so that no one can shield a player
 * by taking their id as a name. */
static size_t find_players(const order *self, baton_player *found) {
    size_t count = 0;
    size_t length = strlen(self->who);
    for (size_t i = 0; i < baton_player_count(self->session); i++) {
        baton_player player = baton_player_at(self->session, i);
        baton_player_info info = describe(self->session, player);
        bool exact = strcmp(info.identity, self->who) == 0;
        bool by_key = length >= MIN_PREFIX && strncmp(info.key, self->who, length) == 0;
        bool by_name =
            strcmp(info.name, self->who) == 0 || strcmp(info.identity_name, self->who) == 0;
        if (!exact && !by_key && !by_name) continue;
        *found = player;
        count++;
        if (exact) return 1;
    }
    return count;
}

static bool find_player(order *self, const char *advice, baton_player *found) {
    size_t count = find_players(self, found);
    if (count > 1) {
        return refuse(self, "%zu players answer to \"%s\". Give an id from `baton admin players`.",
                      count, self->who);
    }
    return count ||
           refuse(self, "no player here is called \"%s\", or has that id.%s", self->who, advice);
}

static bool kick(order *self) {
    baton_player player = 0;
    const char *reason = *self->reason ? self->reason : "kicked by the operator";
    if (!find_player(self, "", &player) ||
        !check(self, baton_kick(self->session, player, reason))) {
        return false;
    }
    baton_player_info info = describe(self->session, player);
    bt_prose_print(&self->reply, "kicked %s (%s)\n", info.name, info.identity);
    return true;
}

static bool save_bans(order *self) {
    return bt_ban_file_merge(&self->desk->bans, self->session) ||
           refuse(self,
                  "that holds until a restart, but was not saved. The server's log says why.");
}

static bool ban_id(order *self) {
    const char *reason = *self->reason ? self->reason : "banned by the operator";
    if (!check(self, baton_ban(self->session, self->who, reason))) return false;
    bt_prose_print(&self->reply, "banned %s\n", self->who);
    return save_bans(self);
}

/* A name whose player has just left must not quietly ban an account of that name instead. */
static bool ban_player(order *self) {
    if (baton_check_key(self->who) == BATON_OK) return ban_id(self);
    baton_player player = 0;
    if (!find_player(self, " To ban someone who is away, give their id from the log, with --id.",
                     &player)) {
        return false;
    }
    baton_player_info info = describe(self->session, player);
    const char *given = self->who;
    self->who = info.identity;
    bool banned = ban_id(self);
    self->who = given;
    return banned;
}

static bool unban(order *self) {
    if (!check(self, baton_unban(self->session, self->who))) return false;
    bt_prose_print(&self->reply, "unbanned %s\n", self->who);
    return save_bans(self);
}

static bool stop(order *self) {
    self->desk->stop_ordered = true;
    bt_prose_print(&self->reply, "stopping\n");
    return true;
}

static bool carry_out(order *self) {
    static const struct {
        const char *verb;
        bool (*run)(order *self);
    } verbs[] = {
        {"players", list_players}, {"bans", list_bans}, {"kick", kick}, {"ban", ban_player},
        {"id-ban", ban_id},        {"unban", unban},    {"stop", stop}};
    for (size_t i = 0; i < sizeof verbs / sizeof *verbs; i++) {
        if (strcmp(verbs[i].verb, self->verb) == 0) return verbs[i].run(self);
    }
    return refuse(self, "this server does not know that order.");
}

static const char *next_word(const bt_order_socket *socket, const char *word) {
    const char *end = word + strlen(word);
    return end + 1 < socket->order + socket->order_length ? end + 1 : end;
}

static void serve(bt_operator *desk, baton_session *session) {
    bt_order_socket *socket = &desk->socket;
    order self = {.desk = desk, .session = session, .verb = socket->order};
    self.who = next_word(socket, self.verb);
    self.reason = next_word(socket, self.who);
    bt_prose_print(&self.reply, "0");
    bool done = carry_out(&self);
    bt_note(BATON_LOG_INFO, "operator (%s): %s%s%s%s%s%s%s", socket->caller, self.verb,
            *self.who ? " " : "", self.who, *self.reason ? ": " : "", self.reason,
            done ? "" : "; refused: ", self.refusal);
    if (!done) bt_prose_print(&self.reply, "%s", self.refusal);
    if (self.reply.failed) {
        bt_prose_free(&self.reply);
    } else if (!done) {
        self.reply.data[0] = '1';
    }
    bt_order_socket_reply(socket, self.reply.data, self.reply.length);
}

bool bt_operator_open(bt_operator *self, const char *data, const char *bans) {
    *self = (bt_operator){.data = data};
    if (bans && !*bans) return !bt_fail("--bans is empty.");
    bt_path usual;
    if (!bans && *data && bt_path_join(&usual, data, "bans.txt")) bans = usual.text;
    return !bans || bt_ban_file_open(&self->bans, bans);
}

void bt_operator_close(bt_operator *self) {
    bt_order_socket_close(&self->socket);
    bt_ban_file_close(&self->bans);
}

void bt_operator_listen(bt_operator *self, baton_transport *transport) {
    if (!self->data || !*self->data) return;
    baton_address address;
    baton_transport_address(transport, &address);
    bt_order_socket_close(&self->socket);
    if (bt_order_socket_open(&self->socket, self->data, address.port)) return;
    bt_note(BATON_LOG_WARNING, "`baton admin` cannot reach this server through \"%s\": %s",
            self->data, strerror(errno));
}

void bt_operator_frame(bt_operator *self, baton_session *session, uint64_t now_us) {
    if (!self->data || !session) return;
    bool banned = baton_is_host(session) && baton_ban_revision(session) != self->bans.revision;
    if (banned || now_us >= self->chores_due_us) {
        self->chores_due_us = now_us + CHORES_INTERVAL_US;
        bt_ban_file_merge(&self->bans, session);
        if (baton_is_host(session)) (void)baton_set_unix_time(session, (uint64_t)time(NULL));
    }
    if (now_us < self->listen_due_us) return;
    self->listen_due_us = now_us + LISTEN_INTERVAL_US;
    if (bt_order_socket_poll(&self->socket, now_us)) serve(self, session);
}

/* The log is where an operator finds the id of someone who has left. */
void bt_operator_observe(const bt_operator *self, baton_session *session,
                         const baton_event *event) {
    if (!self->data || event->kind != BATON_EVENT_PLAYER_JOINED) return;
    baton_player_info info = describe(session, event->player);
    bt_note(BATON_LOG_INFO, "\"%s\" has the %s %s", info.name, info.verified ? "verified id" : "id",
            info.identity);
}
