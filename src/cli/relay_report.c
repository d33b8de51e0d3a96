/* Counts are written as NAME=VALUE, for a program that reads the log. */
#include "cli/relay_report.h"

#include "cli/console.h"

#include <baton/udp.h>

#include <inttypes.h>

static const char *format_size(uint32_t bytes, char text[32]) {
    bool whole = bytes > 0 && bytes % (1024 * 1024) == 0;
    snprintf(text, 32, "%" PRIu32 " %s", whole ? bytes >> 20 : bytes, whole ? "MiB" : "bytes");
    return text;
}

void bt_relay_report_buffers(const baton_transport *udp, uint32_t asked_bytes) {
    baton_udp_info info = {.size = sizeof info};
    if (baton_udp_get_info(udp, &info) != BATON_OK) return;
    char receiving[48] = "";
    char sending[48] = "";
    if (info.receive_buffer_bytes < asked_bytes) {
        snprintf(receiving, sizeof receiving, " net.core.rmem_max=%" PRIu32, asked_bytes);
    }
    if (info.send_buffer_bytes < asked_bytes) {
        snprintf(sending, sizeof sending, " net.core.wmem_max=%" PRIu32, asked_bytes);
    }
    bool clamped = receiving[0] || sending[0];
    char sizes[3][32];
    bt_note(clamped ? BATON_LOG_WARNING : BATON_LOG_INFO,
            "socket buffers: asked for %s, granted %s to receive and %s to send%s%s%s",
            format_size(asked_bytes, sizes[0]), format_size(info.receive_buffer_bytes, sizes[1]),
            format_size(info.send_buffer_bytes, sizes[2]),
            clamped ? ". CLAMPED, so a burst may be lost. Raise it with: sysctl -w" : "", receiving,
            sending);
}

static void report_games(const baton_relay *relay) {
    baton_game_usage game = {.size = sizeof game};
    for (size_t i = 0; baton_relay_describe_game(relay, i, &game) == BATON_OK; i++) {
        bt_note(BATON_LOG_INFO,
                "game %s%s: lobbies=%" PRIu32 " players=%" PRIu32 " lobbies_opened=%" PRIu64
                " joins=%" PRIu64 " refusals=%" PRIu64 " bytes_forwarded=%" PRIu64,
                game.name, game.revoked ? " (revoked)" : "", game.lobbies, game.players,
                game.lobbies_opened, game.joins, game.refusals, game.bytes_forwarded);
    }
}

void bt_relay_report_counts(const baton_relay *relay, uint64_t *digest) {
    char line[2048] = "counts:";
    size_t length = sizeof "counts:" - 1;
    uint64_t now = 0;
    uint64_t value;
    const char *name;
    for (size_t i = 0; length < sizeof line && (name = baton_relay_count_at(relay, i, &value));
         i++) {
        now = now * 1000003 + value;
        if (value == 0) continue;
        length +=
            (size_t)snprintf(line + length, sizeof line - length, " %s=%" PRIu64, name, value);
    }
    if (now == *digest) return;
    *digest = now;
    bt_note(BATON_LOG_INFO, "%s", line);
    report_games(relay);
}
