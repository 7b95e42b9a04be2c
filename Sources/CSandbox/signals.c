#include "sandbox.h"

#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

int sandbox_watch_signals(const int *numbers, int count) {
    sigset_t set;
    sigemptyset(&set);
    for (int index = 0; index < count; index++) sigaddset(&set, numbers[index]);
    sigprocmask(SIG_BLOCK, &set, NULL);
    // While SIGCHLD is ignored, the kernel throws a child's status away.
    signal(SIGCHLD, SIG_DFL);
    return signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
}

int sandbox_next_signal(int watch, bool *is_from_terminal) {
    struct signalfd_siginfo info;
    if (read(watch, &info, sizeof info) != sizeof info) return -1;
    *is_from_terminal = info.ssi_code == SI_KERNEL;
    return (int)info.ssi_signo;
}
