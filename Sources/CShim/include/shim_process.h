// Calls and macros that Swift's Glibc module does not offer.
// An incremental build overlooks a new header in this folder until one that it knows has changed.
#pragma once

#include <spawn.h>
#include <sys/xattr.h>

int shim_forbid_inspection(void);
int shim_allow_inspection(void);
int shim_watch_self(void);
void shim_reset_crash_signals(void);
void shim_survive_file_size_limit(void);
void shim_report_memory_limit(const char *_Nonnull program);
int shim_is_mount_point(const char *_Nonnull path);
int shim_remove_tree(const char *_Nonnull path);
int shim_memory_file(const char *_Nonnull name);
int shim_is_in_memory(const char *_Nonnull path);
long shim_copy_range(int source, long *_Nonnull offset, int target, long count);
int shim_pipe(int *_Nonnull ends);
int shim_spawn_in_folder(posix_spawn_file_actions_t *_Nonnull actions, const char *_Nonnull folder);
char *_Nullable *_Nullable shim_environment(void);

// Echo stays off until shim_show_typing, or until a signal ends or stops the process.
int shim_hide_typing(int terminal);
void shim_show_typing(void);
int shim_pending_input(int terminal);
