// What the shared C takes from Linux/ or Darwin/.
#pragma once

#include <signal.h>
#include <sys/types.h>

// Whether the terminal sent the signal, and so to the whole process group.
int is_from_terminal(const siginfo_t *info);

// Has this process killed when `parent` ends, since SIGKILL cannot be forwarded.
void end_with_parent(pid_t parent);

// Replaces this process with one that has `variables`, and none of shim_forbid_inspection's settings.
void execute(char *const *arguments, char *const *variables);
