/* Keeps secrets, and what would identify a person, out of a log that testers pass on. */
#ifndef BT_TELEMETRY_CENSOR_H
#define BT_TELEMETRY_CENSOR_H

#include <baton/logbook.h>

typedef struct bt_censor {
    char *secrets[BATON_MAX_LOG_SECRETS];
    size_t secret_count;
    bool personal; /* Only the secrets go. */
} bt_censor;

/* Copies what fits of `text`, made printable, with a mark such as <address> for each part that must
 * go. `capacity` is at most BATON_MAX_LOG_TEXT_BYTES + 1. A host's name can be told only in Baton's
 * own sentences, and `is_batons` says that this is one. */
void bt_censor_copy(const bt_censor *censor, char *to, size_t capacity, const char *text,
                    bool is_batons);

#endif
