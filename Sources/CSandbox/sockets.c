#define _GNU_SOURCE
#include "sandbox.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

int sandbox_socket_pair(int *ends) { return socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends); }

static int listen_on(const struct sockaddr *address, socklen_t size) {
    int listener = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener == -1 || (bind(listener, address, size) == 0 && listen(listener, SOMAXCONN) == 0)) return listener;
    int saved = errno;
    close(listener);
    errno = saved;
    return -1;
}

int sandbox_listen_on_loopback(uint16_t port, bool in_version_6) {
    struct sockaddr_in four = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_in6 six = {.sin6_family = AF_INET6, .sin6_port = htons(port), .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    if (in_version_6) return listen_on((struct sockaddr *)&six, sizeof six);
    return listen_on((struct sockaddr *)&four, sizeof four);
}

int sandbox_listen_at(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    strncpy(address.sun_path, path, sizeof address.sun_path - 1);
    return listen_on((struct sockaddr *)&address, sizeof address);
}

// Without the delay, each event of a stream leaves as it comes.
int sandbox_accept(int listener) {
    int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC), on = 1;
    if (connection != -1) setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    return connection;
}

typedef union {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int))];
} one_descriptor;

int sandbox_send_listener(int channel, int listener, uint16_t port) {
    one_descriptor control = {
        .header = {.cmsg_len = CMSG_LEN(sizeof listener), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), &listener, sizeof listener);
    struct iovec data = {&port, sizeof port};
    struct msghdr message = {.msg_iov = &data, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    return sendmsg(channel, &message, MSG_NOSIGNAL) == -1 ? -1 : 0;
}

int sandbox_receive_listener(int channel, uint16_t *port) {
    one_descriptor control;
    struct iovec data = {port, sizeof *port};
    struct msghdr message = {.msg_iov = &data, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    if (recvmsg(channel, &message, MSG_CMSG_CLOEXEC) != sizeof *port || !CMSG_FIRSTHDR(&message)) return -1;
    int listener;
    memcpy(&listener, CMSG_DATA(&control.header), sizeof listener);
    return listener;
}

void sandbox_raise_descriptor_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == -1) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}
