#define _GNU_SOURCE
#include "per_system.h"
#include "shim_process.h"
#include "shim_relay.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

static const int forwarded[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH};
enum { forwarded_count = sizeof forwarded / sizeof *forwarded };

// A signal handler can reach nothing but globals.
static struct sigaction inherited[forwarded_count];
static volatile pid_t child;
static int child_changes;
static struct { int real, pseudo; } terminals[2];
static volatile int terminal_count;

// The command is looked up in the PATH that it will have, as env(1) does it.
int shim_execute(char *const *arguments, char *const *variables) {
    execute(arguments, variables);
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
    char path[128];
    struct termios modes;
    if (terminal_count == 2 || tcgetattr(like, &modes) == -1) return -1;
    if ((ends[0] = shim_open_pseudo_terminal(path, sizeof path)) == -1) return -1;
    if ((ends[1] = open(path, O_RDWR | O_NOCTTY | O_CLOEXEC)) == -1) {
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

// A handler, not a descriptor to poll, so that a signal gets through while a write to a stalled reader blocks.
static void forward(int number, siginfo_t *info, void *context) {
    (void)context;
    int saved = errno;
    if (number == SIGWINCH) copy_sizes();
    // The terminal sends Ctrl-C and Ctrl-\ to the child as well, and many programs take a second one as "abort".
    int is_typed = (number == SIGINT || number == SIGQUIT) && is_from_terminal(info);
    if (!is_typed || getpgid(child) != getpgrp()) kill(child, number);
    errno = saved;
}

static void announce_change(int number) {
    (void)number;
    int saved = errno;
    (void)!write(child_changes, "", 1);
    errno = saved;
}

// The child keeps the dispositions and the mask that this process came with. The parent forwards signals to it, and
// writes a byte to `changes`, a pipe's end, whenever the child changes state.
int shim_fork_relayed(int changes) {
    sigset_t all, mask;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &mask);
    // While SIGCHLD is ignored, the kernel throws the child's status away.
    struct sigaction on_child, announce = {.sa_handler = announce_change, .sa_flags = SA_RESTART};
    child_changes = changes;
    fcntl(changes, F_SETFL, O_NONBLOCK);
    sigaction(SIGCHLD, &announce, &on_child);
    pid_t parent = getpid();
    child = fork();
    int saved = errno;
    if (child > 0) {
        struct sigaction action = {.sa_sigaction = forward, .sa_flags = SA_SIGINFO | SA_RESTART};
        for (int index = 0; index < forwarded_count; index++) sigaction(forwarded[index], &action, &inherited[index]);
        sigdelset(&mask, SIGCHLD);
        signal(SIGPIPE, SIG_IGN);
    } else {
        if (child == 0) end_with_parent(parent);
        sigaction(SIGCHLD, &on_child, NULL);
    }
    sigprocmask(SIG_SETMASK, &mask, NULL);
    errno = saved;
    return child;
}

void shim_stop_forwarding(void) {
    signal(SIGCHLD, SIG_DFL);
    for (int index = 0; index < forwarded_count; index++) sigaction(forwarded[index], &inherited[index], NULL);
}

int shim_fork(void) { return fork(); }
