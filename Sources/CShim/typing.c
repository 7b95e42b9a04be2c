#include "shim_process.h"

#include <errno.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum { signal_count = 5 };
static const int signals[signal_count] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP};
static struct sigaction earlier[signal_count];
static struct termios shown, hidden;
static int device = -1;

// Restores echo and lets the signal do what it would have done. Only a stop comes back from that.
static void interrupted(int number) {
    int saved = errno;
    struct sigaction ours, standard = {.sa_handler = SIG_DFL};
    tcsetattr(device, TCSAFLUSH, &shown);
    (void)!write(device, "\n", 1);
    sigaction(number, &standard, &ours);
    raise(number);
    sigaction(number, &ours, 0);
    tcsetattr(device, TCSANOW, &hidden);
    errno = saved;
}

int shim_hide_typing(int terminal) {
    if (tcgetattr(terminal, &shown) != 0) return -1;
    device = terminal;
    hidden = shown;
    hidden.c_lflag &= ~(tcflag_t)(ECHO | ECHONL | ICANON);
    hidden.c_cc[VMIN] = 1;
    hidden.c_cc[VTIME] = 0;
    struct sigaction action = {.sa_handler = interrupted, .sa_flags = SA_NODEFER};
    for (int index = 0; index < signal_count; index++) {
        sigaction(signals[index], 0, &earlier[index]);
        if (earlier[index].sa_handler != SIG_IGN) sigaction(signals[index], &action, 0);
    }
    return tcsetattr(terminal, TCSANOW, &hidden);
}

void shim_show_typing(void) {
    tcsetattr(device, TCSANOW, &shown);
    for (int index = 0; index < signal_count; index++) sigaction(signals[index], &earlier[index], 0);
}

int shim_pending_input(int terminal) {
    int count = 0;
    return ioctl(terminal, FIONREAD, &count) == 0 ? count : 0;
}
