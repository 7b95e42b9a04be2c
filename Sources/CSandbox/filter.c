#include "sandbox.h"

#include <errno.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__x86_64__)
#define OWN_ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define OWN_ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#error "The sandbox's filter does not know this processor."
#endif

// Of an argument, this loads the lower half, which is all that the kernel reads of those below.
#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define FAIL(code) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | (code))
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define IF_EQUAL(value, count) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, count)
#define FAIL_IF(value, code) IF_EQUAL(value, 1), FAIL(code)
#define ALLOW_IF(value) IF_EQUAL(value, 1), ALLOW

enum { first_x32_call = 0x40000000 };

int sandbox_forbid_calls(void) {
    // In a namespace of its own making, root could mount the machine's control groups, and would own their files.
    const struct sock_filter mounting = geteuid() == 0 ? (struct sock_filter)FAIL(EPERM) : (struct sock_filter)ALLOW;
    struct sock_filter steps[] = {
        // The calls of 32-bit programs have other numbers, and would pass the rules below.
        LOAD(arch), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, OWN_ARCHITECTURE, 1, 0), FAIL(ENOSYS),
        LOAD(nr), BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, first_x32_call, 0, 1), FAIL(ENOSYS),
        IF_EQUAL(SYS_mount, 1), mounting, IF_EQUAL(SYS_fsopen, 1), mounting,
        // The session's keyring in the kernel is inherited through every namespace.
        FAIL_IF(SYS_keyctl, ENOSYS), FAIL_IF(SYS_add_key, ENOSYS), FAIL_IF(SYS_request_key, ENOSYS),
        // io_uring makes sockets where this filter does not see it.
        FAIL_IF(SYS_io_uring_setup, ENOSYS),
        // The kernel's log is the whole machine's.
        FAIL_IF(SYS_syslog, EPERM),
        // These type into a terminal.
        IF_EQUAL(SYS_ioctl, 6), LOAD(args[1]), FAIL_IF(TIOCSTI, EPERM), FAIL_IF(TIOCLINUX, EPERM), ALLOW,
        // A network namespace does not hold every family: vsock reaches a virtual machine's host.
        IF_EQUAL(SYS_socket, 10), LOAD(args[0]), ALLOW_IF(AF_UNIX), ALLOW_IF(AF_INET), ALLOW_IF(AF_INET6),
        ALLOW_IF(AF_NETLINK), FAIL(EAFNOSUPPORT),
        ALLOW,
    };
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == -1) return -1;
    struct sock_fprog program = {.len = sizeof steps / sizeof *steps, .filter = steps};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}
