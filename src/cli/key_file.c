/* The file is text, so that it survives being pasted to a standby's machine:
 *
 *     baton-key 1 KEY CHECK
 *
 * KEY is 64 hexadecimal digits, and CHECK is 8: the key's 32-bit FNV-1a hash. Any 32 bytes are a
 * valid key, so without the check a damaged file would quietly be someone else. */
#define _POSIX_C_SOURCE 200809L

#include "cli/key_file.h"

#include "cli/console.h"
#include "cli/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "baton-key "

enum {
    VERSION = 1,
    LINE_BYTES = 128
};

/* Writes the line without its end, and returns its length. */
static size_t format_key(const uint8_t *key, char line[LINE_BYTES]) {
    uint32_t check = 2166136261U;
    size_t length = (size_t)snprintf(line, LINE_BYTES, MAGIC "%d ", VERSION);
    for (size_t i = 0; i < BATON_KEY_BYTES; i++) {
        length += (size_t)snprintf(line + length, LINE_BYTES - length, "%02x", key[i]);
        check = (check ^ key[i]) * 16777619U;
    }
    return length + (size_t)snprintf(line + length, LINE_BYTES - length, " %08" PRIx32, check);
}

/* `text` is padded with zeros. It is sound if formatting the key that it gives makes it again. */
static bool parse_key(const char text[LINE_BYTES], size_t length, uint8_t *key) {
    const char *digits = text + strlen(MAGIC "1 ");
    for (size_t i = 0; i < BATON_KEY_BYTES; i++) {
        const char pair[] = {digits[2 * i], digits[2 * i + 1], '\0'};
        key[i] = (uint8_t)strtoul(pair, NULL, 16);
    }
    char line[LINE_BYTES];
    size_t wanted = format_key(key, line);
    return memcmp(text, line, wanted) == 0 && wanted + strspn(text + wanted, " \r\n") == length;
}

static void explain_unsound(const char *path, const char *text, char *problem) {
    bool labelled = strncmp(text, MAGIC, strlen(MAGIC)) == 0;
    long version = labelled ? strtol(text + strlen(MAGIC), NULL, 10) : 0;
    if (version > VERSION) {
        snprintf(
            problem, BT_KEY_PROBLEM_BYTES,
            "the key file \"%s\" is of version %ld, and this Baton reads up to version %d. Use "
            "a newer Baton, or another file.",
            path, version, VERSION);
    } else {
        snprintf(problem, BT_KEY_PROBLEM_BYTES,
                 "the key file \"%s\" is damaged. Restore it from a copy, or move it away to get a "
                 "new key.",
                 path);
    }
}

bool bt_key_file_read(const char *path, uint8_t key[BATON_KEY_BYTES],
                      char problem[BT_KEY_PROBLEM_BYTES]) {
    char text[LINE_BYTES] = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? -1 : read(file, text, sizeof text - 1);
    if (length < 0) {
        snprintf(problem, BT_KEY_PROBLEM_BYTES, "cannot read the key file \"%s\": %s.", path,
                 strerror(errno));
    }
    if (file >= 0) close(file);
    if (length < 0) return false;
    if (parse_key(text, (size_t)length, key)) return true;
    explain_unsound(path, text, problem);
    return false;
}

/* Makes the file's name last through a power cut, on the file systems that need it. */
static void sync_folder_of(bt_path *path) {
    int folder = open(dirname(path->text), O_RDONLY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
}

/* Unlike rename, link never replaces: of two processes that race, both read the winner's key. */
static bool publish(const char *draft, const char *path) {
    if (link(draft, path) == 0 || errno == EEXIST) return true;
    bool lacks_links = errno == EPERM || errno == ENOTSUP;
    return lacks_links && rename(draft, path) == 0;
}

/* Sets errno before it returns false. */
static bool make_key(const char *path, baton_transport *entropy) {
    uint8_t key[BATON_KEY_BYTES];
    char line[LINE_BYTES];
    baton_transport_random(entropy, key, sizeof key);
    format_key(key, line);

    bt_path draft;
    if (snprintf(draft.text, sizeof draft.text, "%s.XXXXXX", path) >= (int)sizeof draft.text) {
        errno = ENAMETOOLONG;
        return false;
    }
    int file = mkstemp(draft.text); /* Its mode is 0600. */
    if (file < 0) return false;
    bool made = dprintf(file, "%s\n", line) > 0 && fsync(file) == 0 && publish(draft.text, path);
    int failure = errno;
    close(file);
    unlink(draft.text);
    sync_folder_of(&draft);
    errno = failure;
    return made;
}

bool bt_key_file_load(const char *path, baton_transport *entropy, uint8_t key[BATON_KEY_BYTES]) {
    struct stat found;
    if (lstat(path, &found) != 0 && errno == ENOENT && !make_key(path, entropy)) {
        bt_fail("cannot make the key file \"%s\": %s.", path, strerror(errno));
        return false;
    }
    char problem[BT_KEY_PROBLEM_BYTES];
    if (bt_key_file_read(path, key, problem)) return true;
    bt_fail("%s", problem);
    return false;
}
