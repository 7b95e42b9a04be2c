// Stand-ins for two parts of the Swift runtime that search /proc before `main`, and fail without it.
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
#endif
