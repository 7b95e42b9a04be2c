#define _GNU_SOURCE
#include "shim_relay.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <termios.h>
#include <unistd.h>

static const int forwarded[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH};
enum { forwarded_count = sizeof forwarded / sizeof *forwarded };

// A signal handler can reach nothing but globals.
static struct sigaction inherited[forwarded_count];
static volatile pid_t child;
static struct { int real, pseudo; } terminals[2];
static volatile int terminal_count;

// The command is looked up in the PATH that it will have, as env(1) does it.
int shim_execute(char *const *arguments, char *const *variables) {
    char **own = environ;
    environ = (char **)variables;
    execvp(arguments[0], arguments);
    environ = own;
    return -1;
}

static void copy_sizes(void) {
    struct winsize size;
    for (int index = 0; index < terminal_count; index++) {
        if (ioctl(terminals[index].real, TIOCGWINSZ, &size) == 0) ioctl(terminals[index].pseudo, TIOCSWINSZ, &size);
    }
}

// Output processing is left to the real terminal: done here, it would change the line ends inside a secret.
int shim_pseudo_terminal(int like, int *ends) {
    const int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    char name[64];
    struct termios modes;
    if (terminal_count == 2 || tcgetattr(like, &modes) == -1 || (ends[0] = posix_openpt(flags)) == -1) return -1;
    if (unlockpt(ends[0]) == -1 || ptsname_r(ends[0], name, sizeof name) != 0 || (ends[1] = open(name, flags)) == -1) {
        close(ends[0]);
        return -1;
    }
    modes.c_oflag &= ~(tcflag_t)OPOST;
    tcsetattr(ends[1], TCSANOW, &modes);
    terminals[terminal_count].real = like;
    terminals[terminal_count].pseudo = ends[0];
    terminal_count++;
    copy_sizes();
    return 0;
}

void shim_widen_pipe(int end, int size) { fcntl(end, F_SETPIPE_SZ, size); }

// A handler, not a descriptor to poll, so that a signal gets through while a write to a stalled reader blocks.
static void forward(int number, siginfo_t *info, void *context) {
    (void)context;
    int saved = errno;
    if (number == SIGWINCH) copy_sizes();
    // The terminal sends Ctrl-C and Ctrl-\ to the child as well, and many programs take a second one as "abort".
    int is_typed = info->si_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT);
    if (!is_typed || getpgid(child) != getpgrp()) kill(child, number);
    errno = saved;
}

// The child keeps the dispositions and the mask that this process came with. The parent forwards signals to it,
// and gets a descriptor that turns readable when the child changes state.
int shim_fork_relayed(int *child_events) {
    sigset_t all, mask, ended;
    sigfillset(&all);
    sigemptyset(&ended);
    sigaddset(&ended, SIGCHLD);
    if ((*child_events = signalfd(-1, &ended, SFD_CLOEXEC)) == -1) return -1;
    sigprocmask(SIG_SETMASK, &all, &mask);
    // While SIGCHLD is ignored, the kernel throws the child's status away.
    sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
    pid_t parent = getpid();
    child = fork();
    int saved = errno;
    if (child > 0) {
        struct sigaction action = {.sa_sigaction = forward, .sa_flags = SA_SIGINFO | SA_RESTART};
        for (int index = 0; index < forwarded_count; index++) sigaction(forwarded[index], &action, &inherited[index]);
        sigaddset(&mask, SIGCHLD);
        sigaddset(&mask, SIGPIPE);
    } else {
        close(*child_events);
        signal(SIGCHLD, on_child);
        // SIGKILL cannot be forwarded.
        if (child == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() != parent) raise(SIGKILL);
    }
    sigprocmask(SIG_SETMASK, &mask, NULL);
    errno = saved;
    return child;
}

void shim_stop_forwarding(void) {
    for (int index = 0; index < forwarded_count; index++) sigaction(forwarded[index], &inherited[index], NULL);
}

int shim_fork(void) { return fork(); }
