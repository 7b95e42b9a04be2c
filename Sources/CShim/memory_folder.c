#include "shim_process.h"

#include <linux/magic.h>
#include <sys/vfs.h>

int shim_is_in_memory(const char *path) {
    struct statfs facts;
    return statfs(path, &facts) == 0 && (facts.f_type == TMPFS_MAGIC || facts.f_type == RAMFS_MAGIC);
}
