/* The version that the library was built as. */
#include <baton/core.h>

const char *baton_version(void) {
    return BATON_VERSION;
}
