// Stand-ins for parts of the Swift runtime and of glibc that search /proc before `main`.
// Only the `vault` program links them. They are weak, so a runtime that must bring its own still links.
#include "startup.h"

// On macOS the runtime is the system's own, and has no such cost.
#ifdef __linux__
#include <stddef.h>

static int argument_count;
static char **argument_list;

// glibc gives constructors the arguments of `main`.
__attribute__((constructor)) static void keep_arguments(int count, char **list) {
    argument_count = count;
    argument_list = list;
}

__attribute__((weak)) char **_swift_stdlib_getUnsafeArgvArgc(int *count) {
    *count = argument_count;
    return argument_list;
}

// The runtime asks only for its crash reporter, which would print memory.
__attribute__((weak)) char *swift_copyAuxiliaryExecutablePath(const char *name) {
    (void)name;
    return NULL;
}

// A static glibc asks for $ORIGIN, by which `vault` loads nothing. This is its value for "unknown".
__attribute__((weak, visibility("hidden"))) const char *_dl_get_origin(void) { return (const char *)-1; }
#endif
