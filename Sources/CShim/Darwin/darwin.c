#include "../per_system.h"
#include "shim_process.h"
#include "shim_relay.h"

#include <copyfile.h>
#include <crt_externs.h>
#include <errno.h>
#include <fcntl.h>
#include <mach-o/dyld.h>
#include <pthread.h>
#include <sys/acl.h>
#include <sys/event.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// libSystem exports it, though no header declares it.
extern int pthread_fchdir_np(int folder);

static struct rlimit core_limit;
static int has_core_limit;

// This stops core dumps. Debuggers are kept out by the hardened runtime that the binary is signed with: PT_DENY_ATTACH
// cannot be taken back, so it would also hold for the command that `run` becomes.
void shim_forbid_inspection(void) {
    has_core_limit = getrlimit(RLIMIT_CORE, &core_limit) == 0;
    if (has_core_limit) setrlimit(RLIMIT_CORE, &(struct rlimit){.rlim_cur = 0, .rlim_max = core_limit.rlim_max});
}

void shim_allow_inspection(void) {
    if (has_core_limit) setrlimit(RLIMIT_CORE, &core_limit);
}

char **shim_environment(void) { return *_NSGetEnviron(); }

int shim_executable_path(char *path, unsigned size) {
    if (_NSGetExecutablePath(path, &size) == 0) return 0;
    errno = ENAMETOOLONG;
    return -1;
}

int shim_user_temporary_folder(char *path, size_t size) {
    size_t needed = confstr(_CS_DARWIN_USER_TEMP_DIR, path, size);
    return needed > 0 && needed <= size ? 0 : -1;
}

static int add_watch(int queue, pid_t process) {
    struct kevent change;
    EV_SET(&change, (uintptr_t)process, EVFILT_PROC, EV_ADD, NOTE_EXIT, 0, NULL);
    return kevent(queue, &change, 1, NULL, 0, NULL);
}

// macOS lets no program choose a core.
void shim_start_elsewhere(pthread_t thread) { (void)thread; }

int shim_watch_process(pid_t process) {
    int queue = kqueue();
    if (queue == -1 || add_watch(queue, process) == 0) return queue;
    int saved = errno;
    close(queue);
    errno = saved;
    return -1;
}

// poll(2) here "does not support devices". select(2) does, for descriptors below FD_SETSIZE.
int shim_poll(struct pollfd *requests, int count, int milliseconds) {
    fd_set readable, writable;
    FD_ZERO(&readable);
    FD_ZERO(&writable);
    int highest = -1;
    for (int index = 0; index < count; index++) {
        int descriptor = requests[index].fd;
        if (descriptor >= FD_SETSIZE) return poll(requests, (nfds_t)count, milliseconds);
        if (requests[index].events & POLLIN) FD_SET(descriptor, &readable);
        if (requests[index].events & POLLOUT) FD_SET(descriptor, &writable);
        if (descriptor > highest) highest = descriptor;
        requests[index].revents = 0;
    }
    struct timeval limit = {.tv_sec = milliseconds / 1000, .tv_usec = milliseconds % 1000 * 1000};
    int ready = select(highest + 1, &readable, &writable, NULL, milliseconds < 0 ? NULL : &limit);
    for (int index = 0; ready > 0 && index < count; index++) {
        if (FD_ISSET(requests[index].fd, &readable)) requests[index].revents |= POLLIN;
        if (FD_ISSET(requests[index].fd, &writable)) requests[index].revents |= POLLOUT;
    }
    return ready;
}

// A pipe cannot be made close-on-exec in one call. A child that inherited another's writing end would keep that one
// from seeing the end of its input.
static pthread_mutex_t spawning = PTHREAD_MUTEX_INITIALIZER;

int shim_pipe(int *ends) {
    pthread_mutex_lock(&spawning);
    int result = pipe(ends);
    for (int index = 0; result == 0 && index < 2; index++) fcntl(ends[index], F_SETFD, FD_CLOEXEC);
    pthread_mutex_unlock(&spawning);
    return result;
}

int shim_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
               const posix_spawnattr_t *attributes, char *const *arguments, char *const *variables) {
    pthread_mutex_lock(&spawning);
    int code = posix_spawn(child, path, actions, attributes, arguments, variables);
    pthread_mutex_unlock(&spawning);
    return code;
}

// The signal would go to the whole process, so blocking it in one thread is not enough.
void shim_silence_broken_pipe(int end) { fcntl(end, F_SETNOSIGPIPE, 1); }

// A pipe grows by itself here, and has no setting for it.
void shim_widen_pipe(int end, int size) { (void)end, (void)size; }

// copyfile(3) would mix in the entries that the new file inherited from its folder.
int shim_set_access_list(int file, const char *original) {
    acl_t list = original == NULL ? NULL : acl_get_file(original, ACL_TYPE_EXTENDED);
    if (list == NULL) {
        if (original != NULL && errno != ENOENT && errno != ENOTSUP) return -1;
        acl_t inherited = acl_get_fd_np(file, ACL_TYPE_EXTENDED);
        if (inherited == NULL) return errno == ENOENT || errno == ENOTSUP ? 0 : -1;
        acl_free(inherited);
        if ((list = acl_init(0)) == NULL) return -1;
    }
    int result = acl_set_fd_np(file, list, ACL_TYPE_EXTENDED);
    int saved = errno;
    acl_free(list);
    errno = saved;
    return result;
}

int shim_copy_attributes(int original, int file) { return fcopyfile(original, file, NULL, COPYFILE_XATTR); }

int shim_enter_folder(int folder) { return pthread_fchdir_np(folder); }

// The kernel names the terminal's own program as the sender, and that lies outside the session that it serves.
int is_from_terminal(const siginfo_t *info) {
    int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (terminal == -1) return 0;
    int is_in_front = tcgetpgrp(terminal) == getpgrp();
    close(terminal);
    return is_in_front && (info->si_pid == 0 || getsid(info->si_pid) != getsid(0));
}

static _Noreturn void watch_over(pid_t child, pid_t parent) {
    setsid();
    // It holds no pipe open that someone waits on.
    for (int descriptor = 0; descriptor < FD_SETSIZE; descriptor++) close(descriptor);
    int queue = shim_watch_process(child);
    if (queue == -1) _exit(0);
    struct kevent ended = {.ident = (uintptr_t)parent};
    int is_known = add_watch(queue, parent) == 0 ? kevent(queue, NULL, 0, &ended, 1, NULL) == 1 : errno == ESRCH;
    if (is_known && ended.ident == (uintptr_t)parent) kill(child, SIGKILL);
    _exit(0);
}

// The kernel offers no such signal, so a third process watches. It is forked twice, to be no child of the command.
void end_with_parent(pid_t parent) {
    pid_t child = getpid();
    pid_t between = fork();
    if (between == 0) {
        if (fork() == 0) watch_over(child, parent);
        _exit(0);
    }
    if (between > 0) waitpid(between, NULL, 0);
}

void execute(char *const *arguments, char *const *variables) {
    char **own = *_NSGetEnviron();
    *_NSGetEnviron() = (char **)variables;
    shim_allow_inspection();
    execvp(arguments[0], arguments);
    int saved = errno;
    shim_forbid_inspection();
    *_NSGetEnviron() = own;
    errno = saved;
}
