/* A folder on a web server, as a cloud provider. */
#include "cloud/request.h"
#include "kit/config.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_TIMEOUT_MS = 5000,
    NOT_FOUND = 404,
    GONE = 410,
    PRECONDITION_FAILED = 412
};

typedef struct server {
    baton_cloud_provider provider;
    bt_http_client client;
    bool checked; /* It honours conditions. */
} server;

static baton_result judge(const bt_http_request *request, long status) {
    if (status >= 200 && status < 300) return BATON_OK;
    bool passing = status >= 500 || status == 408 || status == 423 || status == 429;
    baton_result result = passing ? BATON_ERROR_UNAVAILABLE : BATON_ERROR_DENIED;
    if (status == PRECONDITION_FAILED) result = BATON_ERROR_STATE;
    if ((status == NOT_FOUND || status == GONE) && !request->data) {
        result = request->condition ? BATON_ERROR_STATE : BATON_ERROR_NOT_FOUND;
    }
    const char *advice = "";
    if (request->data && (status == NOT_FOUND || status == 409)) advice = " Is the folder there?";
    if (status == 401 || status == 403) advice = " Check the token, and who may write there.";
    if (status >= 300 && status < 400) advice = " Use the address that it redirects to.";
    char text[160];
    (void)snprintf(text, sizeof text, "the server answered a %s with status %ld.%s",
                   request->method, status, advice);
    return baton_fail(result, text);
}

static baton_result order(const server *self, const bt_http_request *request) {
    bt_http_answer answer;
    baton_result result = bt_http_send(&self->client, request, &answer);
    free(answer.body);
    return result == BATON_OK ? judge(request, answer.status) : result;
}

static baton_result write_file(void *context, const baton_cloud_file *file) {
    return order(context,
                 &(bt_http_request){"PUT", file->name, file->version ? "If-Match" : "If-None-Match",
                                    file->version ? file->version : "*",
                                    file->length ? file->data : "", file->length});
}

static baton_result remove_file(void *context, const char *name, const char *version) {
    return order(context, &(bt_http_request){"DELETE", name, "If-Match", version, NULL, 0});
}

/* A small file is left there, which two writes must then fail to replace. */
static baton_result check_conditions(server *self) {
    baton_cloud_file probe = {
        .name = "baton-probe", .data = "probe\n", .length = strlen("probe\n")};
    baton_result result = write_file(self, &probe);
    if (result == BATON_OK) result = write_file(self, &probe);
    if (result == BATON_ERROR_STATE) {
        probe.version = "\"baton-probe\"";
        result = write_file(self, &probe);
    }
    self->checked = result == BATON_ERROR_STATE;
    if (result != BATON_OK) return self->checked ? BATON_OK : result;
    return baton_fail(BATON_ERROR_DENIED,
                      "the server ignores If-Match or If-None-Match, as nginx does, so one "
                      "machine could overwrite another's progress. Use one that honours "
                      "them, such as lighttpd.");
}

static baton_result read_file(void *context, const char *name, baton_cloud_visitor visit,
                              void *visit_context) {
    server *self = context;
    baton_result result = self->checked ? BATON_OK : check_conditions(self);
    if (result != BATON_OK) return result;
    bt_http_request request = {.method = "GET", .name = name};
    bt_http_answer answer;
    result = bt_http_send(&self->client, &request, &answer);
    if (result == BATON_OK) result = judge(&request, answer.status);
    /* Some servers give an empty file no ETag. It holds nothing that a write could spoil. */
    const char *version = !answer.etag[0] && !answer.length ? "*" : answer.etag;
    if (result == BATON_OK && version[0] != '"' && version[0] != '*') {
        result = baton_fail(BATON_ERROR_DENIED, "the server gives the file no strong ETag.");
    }
    if (result == BATON_OK) {
        result = visit(visit_context, &(baton_cloud_file){.name = name,
                                                          .version = version,
                                                          .data = answer.body,
                                                          .length = answer.length});
    }
    free(answer.body);
    return result;
}

static void destroy(void *context) {
    server *self = context;
    curl_easy_cleanup(self->client.curl);
    curl_global_cleanup();
    free(self->client.folder);
    free(self->client.token);
    free(self);
}

static bool is_visible_ascii(const char *text) {
    while (*text > ' ' && *text < 0x7F) text++;
    return !*text;
}

static const char *fault_of(const baton_http_cloud_config *config) {
    const char *url = config->url ? config->url : "";
    bool web = strncmp(url, "http://", strlen("http://")) == 0 ||
               strncmp(url, "https://", strlen("https://")) == 0;
    if (!web || strpbrk(url, "?# ")) {
        return "a cloud's address is http:// or https:// and a folder, with no ?, # or space.";
    }
    if (config->token && !is_visible_ascii(config->token)) {
        return "a cloud's token is ASCII, with no spaces or line ends.";
    }
    return NULL;
}

static char *copy_text(const char *text, const char *ending) {
    size_t bytes = strlen(text) + strlen(ending) + 1;
    char *copy = malloc(bytes);
    if (copy) (void)snprintf(copy, bytes, "%s%s", text, ending);
    return copy;
}

baton_result baton_http_cloud_create(const baton_http_cloud_config *config,
                                     baton_cloud_provider **provider) {
    if (!provider) return baton_fail(BATON_ERROR_ARGUMENT, "provider is NULL.");
    *provider = NULL;
    baton_http_cloud_config given = {0};
    baton_result result = bt_read_config(&given, sizeof given, config, "baton_http_cloud_config");
    if (result != BATON_OK) return result;
    config = &given;
    const char *fault = fault_of(config);
    if (fault) return baton_fail(BATON_ERROR_ARGUMENT, fault);
    server *self = calloc(1, sizeof *self);
    if (!self || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        free(self);
        return baton_fail(BATON_ERROR_SYSTEM, "libcurl could not start.");
    }
    bool has_token = config->token && *config->token;
    self->client = (bt_http_client){
        .curl = curl_easy_init(),
        .folder = copy_text(config->url, config->url[strlen(config->url) - 1] == '/' ? "" : "/"),
        .token = has_token ? copy_text(config->token, "") : NULL,
        .timeout_ms =
            config->timeout_ms ? (long)(config->timeout_ms & INT32_MAX) : DEFAULT_TIMEOUT_MS};
    if (!self->client.curl || !self->client.folder || (has_token && !self->client.token)) {
        destroy(self);
        return baton_fail(BATON_ERROR_MEMORY, "out of memory.");
    }
    self->provider = (baton_cloud_provider){sizeof self->provider, self,   read_file, write_file,
                                            remove_file,           destroy};
    *provider = &self->provider;
    return BATON_OK;
}
