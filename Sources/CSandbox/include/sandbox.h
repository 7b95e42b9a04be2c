// What the sandbox needs of Linux, where Swift imports no form of it. Each returns -1 and sets errno when it fails.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// From now on, this process and its children cannot make the calls that reach past namespaces.
int sandbox_forbid_calls(void);

// Connected sockets that keep the bounds of each message.
int sandbox_socket_pair(int *_Nonnull ends);

int sandbox_listen_on_loopback(uint16_t port, bool in_version_6);
int sandbox_listen_at(const char *_Nonnull path);
int sandbox_accept(int listener);

// Hands over a listening socket, with the port that it stands for. Receiving fails once the sender has finished.
int sandbox_send_listener(int channel, int listener, uint16_t port);
int sandbox_receive_listener(int channel, uint16_t *_Nonnull port);

// Blocks the signals, and returns a descriptor that is readable while one is pending.
int sandbox_watch_signals(const int *_Nonnull numbers, int count);
int sandbox_next_signal(int watch, bool *_Nonnull is_from_terminal);

void sandbox_raise_descriptor_limit(void);
