// Calls and macros that Swift does not import. Linux/ and Darwin/ each define those that differ.
// An incremental build overlooks a new header in this folder until one that it knows has changed.
#pragma once

#include <fnmatch.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/types.h>

// The types of posix_spawn are pointers on macOS and structures on Linux, so no one annotation suits both.
#pragma clang diagnostic ignored "-Wnullability-completeness"

// The program that shim_execute starts can be inspected again.
void shim_forbid_inspection(void);
void shim_allow_inspection(void);

void shim_reset_crash_signals(void);
void shim_survive_file_size_limit(void);
char *_Nullable *_Nullable shim_environment(void);
int shim_remove_tree(const char *_Nonnull path);

// A descriptor that turns readable when the process ends, whatever program it has become.
int shim_watch_process(pid_t process);

// As poll(2), terminals included.
int shim_poll(struct pollfd *_Nonnull requests, int count, int milliseconds);

// No child that shim_spawn starts gets an end unasked, whichever thread starts it.
int shim_pipe(int *_Nonnull ends);
int shim_spawn(pid_t *_Nonnull child, const char *_Nonnull path, const posix_spawn_file_actions_t *_Nonnull actions,
               const posix_spawnattr_t *_Nonnull attributes, char *_Nullable const *_Nonnull arguments,
               char *_Nullable const *_Nonnull variables);
int shim_spawn_in_folder(posix_spawn_file_actions_t *_Nonnull actions, const char *_Nonnull folder);

// Has a new thread start on another core than the caller's, if there is one.
void shim_start_elsewhere(pthread_t thread);

// From now on, this thread's writes to the pipe fail where they would have raised SIGPIPE.
void shim_silence_broken_pipe(int end);

// Echo and the kernel's line editing stay off until shim_show_typing, or until a signal ends or stops the process.
int shim_hide_typing(int terminal);
void shim_show_typing(void);
int shim_pending_input(int terminal);
// wcwidth for Unicode, whatever the locale of the process.
int shim_columns(unsigned scalar);

// Returns the controlling end of a new pseudo-terminal, and writes the other end's path.
int shim_open_pseudo_terminal(char *_Nonnull path, size_t size);

#ifdef __APPLE__
#include "../Darwin/darwin.h"
#else
#include "../Linux/linux.h"
#endif
