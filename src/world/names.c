/* The names of kinds, audiences, writers, lifetimes and modes. */
#include "base/error.h"
#include "base/numbers.h"

#include <baton/schema.h>

#include <string.h>

static const char *name_at(const char *const *names, size_t count, size_t index) {
    return index < count ? names[index] : NULL;
}

const char *baton_kind_name(baton_kind kind) {
    static const char *const names[] = {NULL,    "bool",   "int",    "float", "vec2",
                                        "vec3",  "angle",  "quat",   "enum",  "string",
                                        "bytes", "entity", "player", "list",  "map"};
    return name_at(names, BT_COUNT_OF(names), (size_t)kind);
}

const char *baton_audience_name(baton_audience audience) {
    static const char *const names[] = {"everyone", "owner", "group", "host"};
    return name_at(names, BT_COUNT_OF(names), (size_t)audience);
}

const char *baton_writer_name(baton_writer writer) {
    static const char *const names[] = {"host", "owner"};
    return name_at(names, BT_COUNT_OF(names), (size_t)writer);
}

const char *baton_lifetime_name(baton_lifetime lifetime) {
    static const char *const names[] = {NULL, "scene", "run", "session", "permanent"};
    return name_at(names, BT_COUNT_OF(names), (size_t)lifetime);
}

const char *baton_mode_name(baton_mode mode) {
    static const char *const names[] = {"authority", "predicted", "rollback"};
    return name_at(names, BT_COUNT_OF(names), (size_t)mode);
}

/* Without <ctype.h>, whose answers follow the locale. */
static bool spells(const char *text, const char *name) {
    static const char spaces[] = " \t\r\n";
    text += strspn(text, spaces);
    for (; *name; name++, text++) {
        if (*text != *name && *text != *name - 'a' + 'A') return false;
    }
    return text[strspn(text, spaces)] == '\0';
}

baton_result baton_lifetime_parse(const char *text, baton_lifetime *lifetime) {
    BT_REQUIRE(text);
    BT_REQUIRE(lifetime);
    const char *bar = strrchr(text, '|');
    for (baton_lifetime each = BATON_LIFETIME_SCENE; each <= BATON_LIFETIME_PERMANENT; each++) {
        if (spells(bar ? bar + 1 : text, baton_lifetime_name(each))) {
            *lifetime = each;
            return BATON_OK;
        }
    }
    return BT_FAIL(BATON_ERROR_SCHEMA,
                   "\"%.80s\" is not a lifetime. Use scene, run, session or permanent.", text);
}
