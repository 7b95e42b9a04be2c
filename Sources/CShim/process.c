#define _GNU_SOURCE
#include "shim_process.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// Stops core dumps and ptrace alike. Unlike a resource limit it ends at execve, so `run` has nothing to undo.
int shim_forbid_inspection(void) { return prctl(PR_SET_DUMPABLE, 0, 0, 0, 0); }

int shim_allow_inspection(void) { return prctl(PR_SET_DUMPABLE, 1, 0, 0, 0); }

// A descriptor that turns readable when this process ends, whatever program it has become.
int shim_watch_self(void) { return (int)syscall(SYS_pidfd_open, getpid(), 0); }

// Swift's crash handler prints the memory that registers point at. An ignored signal stays ignored.
void shim_reset_crash_signals(void) {
    static const int signals[] = {SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV};
    for (unsigned index = 0; index < sizeof signals / sizeof *signals; index++) {
        if (signal(signals[index], SIG_DFL) == SIG_IGN) signal(signals[index], SIG_IGN);
    }
}

int shim_memory_file(const char *name) { return memfd_create(name, MFD_CLOEXEC); }

long shim_copy_range(int source, long *offset, int target, long count) {
    return copy_file_range(source, offset, target, 0, (size_t)count, 0);
}

int shim_pipe(int *ends) { return pipe2(ends, O_CLOEXEC); }

int shim_spawn_in_folder(posix_spawn_file_actions_t *actions, const char *folder) {
    return posix_spawn_file_actions_addchdir_np(actions, folder);
}

char **shim_environment(void) { return environ; }
