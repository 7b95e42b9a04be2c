// Swift cannot throw when memory runs out. Its runtime prints a stack trace to C's `stderr`, and then traps.
#define _GNU_SOURCE
#include "shim_process.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static char last_words[256];

// A stack that cannot grow sets no errno, so the room that is left is tried as well.
static void end_if_out_of_memory(void) {
    enum { room = 1 << 20 };
    if (errno != ENOMEM) {
        void *spare = mmap(NULL, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (spare != MAP_FAILED) {
            munmap(spare, room);
            return;
        }
    }
    (void)!write(STDERR_FILENO, last_words, strlen(last_words));
    _exit(1);
}

static ssize_t runtime_complains(void *context, const char *text, size_t count) {
    (void)context;
    end_if_out_of_memory();
    return write(STDERR_FILENO, text, count);
}

// Any other crash goes on to its usual end, since the handler is reset as it is entered.
static void crashed(int number) {
    end_if_out_of_memory();
    raise(number);
}

static int is_limited(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

// Without a limit the kernel grants memory that it lacks, and ends the process in a way that nothing can catch.
void shim_report_memory_limit(const char *program) {
    if (!is_limited(RLIMIT_AS) && !is_limited(RLIMIT_DATA)) return;
    snprintf(last_words, sizeof last_words, "%.100s: out of memory: raise the limit of `ulimit -v` or `-d`\n", program);

    FILE *watched = fopencookie(NULL, "w", (cookie_io_functions_t){.write = runtime_complains});
    if (watched != NULL && setvbuf(watched, NULL, _IONBF, 0) == 0) stderr = watched;

    static char handler_stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    static const int signals[] = {SIGILL, SIGTRAP, SIGABRT, SIGSEGV};
    struct sigaction earlier, action = {.sa_handler = crashed, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    for (unsigned index = 0; index < sizeof signals / sizeof *signals; index++) {
        sigaction(signals[index], &action, &earlier);
        if (earlier.sa_handler == SIG_IGN) sigaction(signals[index], &earlier, NULL);
    }
}
