#define _POSIX_C_SOURCE 200809L

#include "inspect/http.h"

#include "kit/prose.h"
#include "kit/refuse.h"

#include <baton/inspector.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <microhttpd.h>

#ifndef _WIN32
#include <arpa/inet.h>
#endif

enum {
    MAX_CONNECTIONS = 32,
    IDLE_S = 10
};

/* dygraphs gives its own elements style attributes. */
static const char *const safety_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; "
     "style-src-attr 'unsafe-inline'; connect-src 'self'; img-src data:; base-uri 'none'; "
     "form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "no-referrer"},
    {"Cache-Control", "no-store"}};

static bool read_decimal(const char *text, uint64_t *number) {
    if (!*text || text[strspn(text, "0123456789")]) return false;
    errno = 0;
    *number = strtoull(text, NULL, 10);
    return errno == 0;
}

static bool read_host(const char *text, size_t length, baton_address *address) {
    bool bracketed = length >= 2 && text[0] == '[' && text[length - 1] == ']';
    char host[BATON_ADDRESS_TEXT_BYTES];
    if (length >= sizeof host) return false;
    (void)snprintf(host, sizeof host, "%.*s", (int)length - (2 * bracketed), text + bracketed);
    if (strcmp(host, "localhost") == 0) return true;
    memset(address->bytes, 0, sizeof address->bytes);
    address->family = bracketed ? BATON_FAMILY_IPV6 : BATON_FAMILY_IPV4;
    return inet_pton(bracketed ? AF_INET6 : AF_INET, host, address->bytes) == 1;
}

baton_result bt_http_parse_address(const char *text, baton_address *address) {
    *address = (baton_address){.family = BATON_FAMILY_IPV4, .bytes = {127, 0, 0, 1}};
    address->port = BATON_INSPECTOR_PORT;
    if (!text) return BATON_OK;
    const char *colon = strrchr(text, ':');
    uint64_t port = 0;
    if (read_decimal(colon ? colon + 1 : text, &port) && port <= UINT16_MAX &&
        (!colon || read_host(text, (size_t)(colon - text), address))) {
        address->port = (uint16_t)port;
        return BATON_OK;
    }
    return bt_refuse(BATON_ERROR_ARGUMENT,
                     "the inspector cannot listen on \"%.80s\". Give a port up to 65535, or an "
                     "address in digits and a port, such as 0.0.0.0:7780 or [::1]:7780.",
                     text);
}

static enum MHD_Result reply(struct MHD_Connection *connection, const bt_call_out *out) {
    void *body = (void *)out->body;
    struct MHD_Response *response = MHD_create_response_from_buffer_with_free_callback(
        out->length, body, out->allocated ? free : NULL);
    if (!response) {
        if (out->allocated) free(body);
        return MHD_NO;
    }
    bool whole = MHD_add_response_header(response, "Content-Type", out->media_type) == MHD_YES;
    for (size_t i = 0; whole && i < sizeof safety_headers / sizeof *safety_headers; i++) {
        whole = MHD_add_response_header(response, safety_headers[i][0], safety_headers[i][1]) ==
                MHD_YES;
    }
    if (whole && out->status == BT_HTTP_UNAUTHORISED) {
        whole = MHD_add_response_header(response, "WWW-Authenticate", "Bearer") == MHD_YES;
    }
    enum MHD_Result result = whole ? MHD_queue_response(connection, out->status, response) : MHD_NO;
    MHD_destroy_response(response);
    return result;
}

/* The first call has only the headers, and answering then would close the connection. No route
 * takes a body, so one that comes is dropped. */
static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *body,
                              size_t *body_length, void **seen) {
    (void)version;
    (void)body;
    bt_http *http = context;
    if (!*seen || *body_length) {
        *seen = http;
        *body_length = 0;
        return MHD_YES;
    }
    bt_call_out out = http->answer(http->context, &(bt_call_in){method, path, connection});
    return reply(connection, &out);
}

baton_result bt_http_listen(bt_http *http, baton_address *address) {
    struct sockaddr_in v4 = {.sin_family = AF_INET, .sin_port = htons(address->port)};
    struct sockaddr_in6 v6 = {.sin6_family = AF_INET6, .sin6_port = htons(address->port)};
    memcpy(&v4.sin_addr, address->bytes, sizeof v4.sin_addr);
    memcpy(&v6.sin6_addr, address->bytes, sizeof v6.sin6_addr);
    bool is_v6 = address->family == BATON_FAMILY_IPV6;
    errno = 0;
    http->daemon = MHD_start_daemon(MHD_USE_AUTO | (is_v6 ? MHD_USE_DUAL_STACK : MHD_NO_FLAG),
                                    address->port, NULL, NULL, handle, http, MHD_OPTION_SOCK_ADDR,
                                    is_v6 ? (void *)&v6 : (void *)&v4, MHD_OPTION_CONNECTION_LIMIT,
                                    (unsigned)MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
                                    (unsigned)IDLE_S, MHD_OPTION_END);
    if (!http->daemon) {
        const char *cause = errno ? strerror(errno) : "the port may be in use";
        char text[BATON_ADDRESS_TEXT_BYTES];
        return bt_refuse(BATON_ERROR_SYSTEM,
                         "the inspector cannot listen on %s: %s. Port 0 picks a free one.",
                         baton_address_format(address, text, sizeof text), cause);
    }
    address->port = MHD_get_daemon_info(http->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
    return BATON_OK;
}

bool bt_http_run(bt_http *http) {
    (void)MHD_run(http->daemon);
    return MHD_get_daemon_info(http->daemon, MHD_DAEMON_INFO_CURRENT_CONNECTIONS)->num_connections;
}

void bt_http_close(bt_http *http) {
    if (http->daemon) MHD_stop_daemon(http->daemon);
    http->daemon = NULL;
}

const char *bt_call_header(const bt_call_in *call, const char *name) {
    return MHD_lookup_connection_value(call->connection, MHD_HEADER_KIND, name);
}

const char *bt_call_argument(const bt_call_in *call, const char *name) {
    return MHD_lookup_connection_value(call->connection, MHD_GET_ARGUMENT_KIND, name);
}

baton_result bt_call_number(const bt_call_in *call, const char *name, uint64_t *number) {
    const char *text = bt_call_argument(call, name);
    *number = 0;
    if (!text || read_decimal(text, number)) return BATON_OK;
    return bt_refuse(BATON_ERROR_ARGUMENT, "%s is \"%.40s\", which is no whole number.", name,
                     text);
}

bt_call_out bt_say(unsigned status, const char *sentence) {
    static const char plain[] = "text/plain; charset=utf-8";
    bt_prose line = {0};
    bt_prose_print(&line, "%s\n", sentence);
    return (bt_call_out){status, plain, line.data, line.length, true};
}
