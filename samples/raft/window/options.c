#include "raft/window/options.h"

#include <stdlib.h>
#include <string.h>

static const char USAGE[] = "usage: raft [OPTION...]\n\n"
                            "  --alone, --host, --join CODE|HOST:PORT   Pass over the menu\n"
                            "  --name NAME        What the others see\n"
                            "  --relay HOST:PORT  Where codes come from; see `baton relay`\n"
                            "  --bind ADDRESS     The local address; by default, all\n"
                            "  --port N           To host on; 7777\n"
                            "  --no-lan           Neither announce games nor look for them\n"
                            "  --lag 50ms,5%      Delay and lose what this machine sends\n"
                            "  --data FOLDER      Where hats are kept\n"
                            "  --catalogue FILE   The kinds of part\n";

static _Noreturn void refuse(const char *option, const char *reason) {
    fprintf(stderr, "raft: %s: %s\n\n%s", option, reason, USAGE);
    exit(2);
}

static void read_value(options *self, const char *option, const char *value) {
    const char *const names[] = {"--join", "--name", "--relay", "--bind", "--data", "--catalogue"};
    const char **texts[] = {&self->join,         &self->network.name, &self->network.relay,
                            &self->network.bind, &self->data,         &self->catalogue};
    size_t at = 0;
    while (at < sizeof names / sizeof *names && strcmp(option, names[at]) != 0) at++;
    bool is_port = strcmp(option, "--port") == 0;
    bool is_lag = strcmp(option, "--lag") == 0;
    if (at == sizeof names / sizeof *names && !is_port && !is_lag)
        refuse(option, "there is no such option");
    if (!value) refuse(option, "it needs a value");
    if (is_port) {
        char *end;
        unsigned long port = strtoul(value, &end, 10);
        if (end == value || *end || port > UINT16_MAX) refuse(option, "give a number up to 65535");
        self->network.port = (uint32_t)port;
    } else if (is_lag) {
        self->network.lag.size = sizeof self->network.lag;
        if (baton_impairment_parse(value, &self->network.lag) != BATON_OK)
            refuse(option, baton_error_text());
    } else {
        *texts[at] = value;
    }
}

options options_read(int argc, char **argv) {
    options self = {.network = {.name = getenv("USER"), .port = RAFT_PORT},
                    .catalogue = RAFT_CATALOGUE};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0) {
            fputs(USAGE, stdout);
            exit(EXIT_SUCCESS);
        } else if (strcmp(argv[i], "--host") == 0) {
            self.host = true;
        } else if (strcmp(argv[i], "--alone") == 0) {
            self.alone = true;
        } else if (strcmp(argv[i], "--no-lan") == 0) {
            self.network.no_lan = true;
        } else {
            read_value(&self, argv[i], argv[i + 1]);
            i++;
        }
    }
    return self;
}
