#define _GNU_SOURCE
#include "../per_system.h"
#include "shim_process.h"
#include "shim_relay.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

// Stops core dumps and ptrace alike.
void shim_forbid_inspection(void) { prctl(PR_SET_DUMPABLE, 0, 0, 0, 0); }

void shim_allow_inspection(void) { prctl(PR_SET_DUMPABLE, 1, 0, 0, 0); }

char **shim_environment(void) { return environ; }

// A virtual machine's idle cores count as busy, so a new thread would wait behind its parent.
void shim_start_elsewhere(pthread_t thread) {
    cpu_set_t allowed;
    int core = sched_getcpu();
    if (core < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
    cpu_set_t others = allowed;
    CPU_CLR(core, &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) != 0) return;
    pthread_setaffinity_np(thread, sizeof allowed, &allowed);
}

int shim_watch_process(pid_t process) { return (int)syscall(SYS_pidfd_open, process, 0); }

int shim_poll(struct pollfd *requests, int count, int milliseconds) {
    return poll(requests, (nfds_t)count, milliseconds);
}

int shim_pipe(int *ends) { return pipe2(ends, O_CLOEXEC); }

int shim_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
               const posix_spawnattr_t *attributes, char *const *arguments, char *const *variables) {
    return posix_spawn(child, path, actions, attributes, arguments, variables);
}

// The signal goes to the thread that wrote, and is dropped with it.
void shim_silence_broken_pipe(int end) {
    (void)end;
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &only, NULL);
}

void shim_widen_pipe(int end, int size) { fcntl(end, F_SETPIPE_SZ, size); }

int shim_memory_file(void) { return memfd_create("vault", MFD_CLOEXEC); }

int shim_unnamed_file(const char *folder) { return open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600); }

int shim_is_in_memory(const char *path) {
    struct statfs facts;
    return statfs(path, &facts) == 0 && (facts.f_type == TMPFS_MAGIC || facts.f_type == RAMFS_MAGIC);
}

int shim_is_mount_point(const char *path) {
    struct statx facts;
    return statx(AT_FDCWD, path, 0, 0, &facts) == 0 && (facts.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

long shim_copy_range(int source, long *offset, int target, long count) {
    return copy_file_range(source, offset, target, 0, (size_t)count, 0);
}

void shim_resize_pipe(int pipe, int size) { fcntl(pipe, F_SETPIPE_SZ, size); }

int shim_peer_user(int socket, uid_t *user) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return -1;
    *user = peer.uid;
    return 0;
}

int is_from_terminal(const siginfo_t *info) { return info->si_code == SI_KERNEL; }

void end_with_parent(pid_t parent) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() != parent) raise(SIGKILL);
}

void execute(char *const *arguments, char *const *variables) {
    char **own = environ;
    environ = (char **)variables;
    execvp(arguments[0], arguments);
    environ = own;
}
