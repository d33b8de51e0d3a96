/* Each rule says how many bytes at a place in the text are its to replace. */
#include "telemetry/censor.h"

#include "base/log.h"
#include "base/numbers.h"
#include "base/text.h"
#include "telemetry/jotter.h"

#include <string.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

enum {
    KEY_DIGITS = 2 * BATON_KEY_BYTES,
    PORT_DIGITS = 5
};

static bool is_alphanumeric(char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static bool splits_word(const char *text, const char *at) {
    return at > text && is_alphanumeric(at[-1]) && is_alphanumeric(at[0]);
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Claims are renewed without end, so they are known by their start: "baton-claim " in base64url. */
static size_t claim_bytes(const char *at) {
    static const char base64url[] = HEX_DIGITS "ghijklmnopqrstuvwxyzGHIJKLMNOPQRSTUVWXYZ-_=";
    if (!starts_with(at, "YmF0b24tY2xhaW0g")) return 0;
    size_t body = strspn(at, base64url);
    size_t signature = at[body] == '.' ? strspn(at + body + 1, base64url) : 0;
    return signature ? body + 1 + signature : body;
}

static size_t secret_bytes(const bt_censor *censor, const char *text, const char *at) {
    size_t longest = claim_bytes(at);
    for (size_t i = 0; i < censor->secret_count; i++) {
        if (*at != censor->secrets[i][0]) continue;
        size_t length = strlen(censor->secrets[i]);
        if (strncmp(at, censor->secrets[i], length) == 0 && !splits_word(text, at + length)) {
            longest = BT_MAX(longest, length);
        }
    }
    return longest;
}

static size_t ipv4_bytes(const char *at) {
    size_t length = 0;
    for (int part = 0; part < 4; part++) {
        size_t digits = strspn(at + length, DIGITS);
        if (!digits || digits > 3 || (part < 3 && at[length + digits] != '.')) return 0;
        length += digits + (part < 3);
    }
    return length;
}

/* Eight groups, or fewer with "::". The digit tells it from C++'s Face::add. */
static size_t ipv6_bytes(const char *at) {
    size_t length = strspn(at, HEX_DIGITS ":.");
    if (is_alphanumeric(at[length])) return 0;
    while (length && at[length - 1] == '.') length--;
    size_t colons = 0;
    bool shortened = false;
    bool has_digit = false;
    for (size_t i = 0; i < length; i++) {
        colons += at[i] == ':';
        shortened |= at[i] == ':' && at[i + 1] == ':';
        has_digit |= at[i] >= '0' && at[i] <= '9';
    }
    return has_digit && (shortened || colons >= 7) ? length : 0;
}

/* As in ann.example.org:7777. The port is left. */
static size_t host_name_bytes(const char *at) {
    size_t length = 0;
    while (is_alphanumeric(at[length]) || at[length] == '.' || at[length] == '-') length++;
    if (!is_alphanumeric(*at) || at[length] != ':') return 0;
    size_t digits = strspn(at + length + 1, DIGITS);
    bool is_script = length > 4 && memcmp(at + length - 4, ".lua", 4) == 0;
    return digits && !is_script ? length : 0;
}

/* As in an address, steam:7656..., or in a profile's folder. No port has so many digits. */
static size_t steam_id_bytes(const char *at) {
    if (!starts_with(at, "steam:") && !starts_with(at, "steam-")) return 0;
    size_t digits = strspn(at + strlen("steam:"), DIGITS);
    return digits > PORT_DIGITS ? strlen("steam:") + digits : 0;
}

/* What bt_mark_name made. One that was cut short runs to the next, or to the end of the text. */
static size_t name_bytes(const char *at) {
    if (!starts_with(at, BT_NAME_MARK)) return 0;
    const char *end = at + strlen(BT_NAME_MARK);
    while (*end && *end != '"' && !starts_with(end, BT_NAME_MARK)) end++;
    return (size_t)(end - at) + (*end == '"');
}

static size_t personal_bytes(const char *text, const char *at, bool is_batons, const char **mark) {
    *mark = "\"<name>\"";
    size_t length = name_bytes(at);
    if (length) return length;
    *mark = "<id>";
    length = steam_id_bytes(at);
    if (length) return length;
    *mark = "<key>";
    length = strspn(at, HEX_DIGITS);
    if (length >= KEY_DIGITS) return length;
    *mark = "<address>";
    length = ipv4_bytes(at);
    if (!length) length = ipv6_bytes(at);
    return length || !is_batons || (at > text && at[-1] == '.') ? length : host_name_bytes(at);
}

void bt_censor_copy(const bt_censor *censor, char *to, size_t capacity, const char *text,
                    bool is_batons) {
    /* It holds a character more than `to`, so that the cut falls between two. */
    char buffer[BATON_MAX_LOG_TEXT_BYTES + 5];
    bt_jotter kept = bt_jotter_on(buffer, capacity + 4);
    for (const char *at = text; *at && kept.length + 1 < kept.capacity;) {
        const char *mark = "<hidden>";
        size_t length = 0;
        if (!splits_word(text, at)) {
            length = secret_bytes(censor, text, at);
            if (!length && !censor->personal) length = personal_bytes(text, at, is_batons, &mark);
        }
        if (length) {
            bt_jot_bytes(&kept, mark, strlen(mark));
            at += length;
        } else {
            bt_jot_bytes(&kept, strchr("\t\r\n", *at) ? " " : at, 1);
            at++;
        }
    }
    bt_copy_printable(to, capacity, kept.text, kept.length);
}
