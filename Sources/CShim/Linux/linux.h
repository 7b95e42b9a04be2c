#pragma once

#include <sys/xattr.h>

void shim_report_memory_limit(const char *_Nonnull program);
int shim_memory_file(void);
int shim_unnamed_file(const char *_Nonnull folder);
int shim_is_in_memory(const char *_Nonnull path);
int shim_is_mount_point(const char *_Nonnull path);
long shim_copy_range(int source, long *_Nonnull offset, int target, long count);
void shim_resize_pipe(int pipe, int size);
int shim_peer_user(int socket, uid_t *_Nonnull user);
