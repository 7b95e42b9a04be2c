#define _GNU_SOURCE
#include "shim_process.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Swift's crash handler prints the memory that registers point at. An ignored signal stays ignored.
void shim_reset_crash_signals(void) {
    static const int signals[] = {SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV};
    for (unsigned index = 0; index < sizeof signals / sizeof *signals; index++) {
        if (signal(signals[index], SIG_DFL) == SIG_IGN) signal(signals[index], SIG_IGN);
    }
}

static void carry_on(int number) { (void)number; }

// A handler, because a child would inherit "ignored".
void shim_survive_file_size_limit(void) {
    if (signal(SIGXFSZ, carry_on) == SIG_IGN) signal(SIGXFSZ, SIG_IGN);
}

int shim_spawn_in_folder(posix_spawn_file_actions_t *actions, const char *folder) {
    return posix_spawn_file_actions_addchdir_np(actions, folder);
}

// What cannot be removed must not save the rest.
static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

int shim_remove_tree(const char *path) { return nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT); }

int shim_open_pseudo_terminal(char *path, size_t size) {
    int master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (master == -1) return -1;
    if (grantpt(master) == 0 && unlockpt(master) == 0 && ptsname_r(master, path, size) == 0) return master;
    close(master);
    return -1;
}
