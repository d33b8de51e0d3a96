/* A relay gives out only one of each group of look-alikes, and takes the others to mean it. So a
 * code that is misread is still found, and an operator may reserve any word. */
#include "relay/code.h"

#include "base/error.h"
#include "relay/words.h"

#include <string.h>

static const char alphabet[] = "23456789ACDEFHJKMNPQRTVWXY";
static const char mistaken[] = "ZSGBUOIL";
static const char meant[] = "2568V011";

static bool is_capital(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_code(const bt_code *code, size_t length) {
    for (size_t i = 0; i < length && i < sizeof code->text; i++) {
        char c = code->text[i];
        if (!is_capital(c) && (c < '0' || c > '9')) return false;
    }
    return length == BT_CODE_LENGTH || (length == BT_CODE_LENGTH + 1 && is_capital(code->text[0]));
}

/* Chat programs turn a typed dash or space into one of their own. */
static bool take_separator(bt_words *words) {
    static const char *const separators[] = {
        " ", "\t", "\r", "\n", "-", "\xC2\xA0", "\xE2\x80\x91", "\xE2\x80\x93", "\xE2\x80\x94"};
    for (size_t i = 0; i < sizeof separators / sizeof separators[0]; i++) {
        if (bt_take_prefix(words, separators[i])) return true;
    }
    return false;
}

baton_result bt_parse_code(const char *text, size_t length, bt_code *code) {
    const bt_words typed = {text, length};
    bt_code read = {0};
    size_t count = 0;
    for (bt_words rest = typed; rest.length > 0 && count < sizeof read.text;) {
        if (take_separator(&rest)) continue;
        char c = *rest.text++;
        rest.length--;
        read.text[count++] = (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
    }
    if (!is_code(&read, count)) {
        return BT_FAIL(BATON_ERROR_ARGUMENT,
                       "\"%.*s\" is not a lobby code. A code is five letters and digits, such as "
                       "QK7RM, perhaps after a region's letter.",
                       BT_QUOTED(typed));
    }
    *code = read;
    return BATON_OK;
}

bt_code bt_code_from_random(char region, uint64_t random) {
    bt_code code = {{region}};
    for (size_t i = 0; i < BT_CODE_LENGTH; i++) {
        code.text[i + (region != 0)] = alphabet[random % (sizeof alphabet - 1)];
        random /= sizeof alphabet - 1;
    }
    return code;
}

char bt_code_region(const bt_code *code) {
    return (char)(code->text[BT_CODE_LENGTH] ? code->text[0] : 0);
}

uint64_t bt_code_id(const bt_code *code) {
    uint64_t id = (uint8_t)bt_code_region(code);
    for (const char *c = code->text + (id != 0); *c; c++) {
        const char *alike = strchr(mistaken, *c);
        id = id << 8 | (uint8_t)(alike ? meant[alike - mistaken] : *c);
    }
    return id;
}

void bt_write_lobby_code(bt_writer *writer, const bt_code *code) {
    bt_write_text(writer, code->text);
}

bt_code bt_read_lobby_code(bt_reader *reader) {
    bt_code code = {0};
    bt_span text = bt_read_blob(reader, BT_CODE_LENGTH + 1);
    if (text.length == 0) return code;
    memcpy(code.text, text.data, text.length);
    if (is_code(&code, text.length)) return code;
    bt_reader_fail(reader);
    return (bt_code){0};
}
