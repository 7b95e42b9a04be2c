#pragma once

char **_swift_stdlib_getUnsafeArgvArgc(int *count);
char *swift_copyAuxiliaryExecutablePath(const char *name);
