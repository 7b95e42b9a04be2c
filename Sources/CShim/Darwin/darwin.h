#pragma once

int shim_executable_path(char *_Nonnull path, unsigned size);
int shim_user_temporary_folder(char *_Nonnull path, size_t size);

// Gives the file the ACL of `original`, or none where that is NULL or has none.
int shim_set_access_list(int file, const char *_Nullable original);
int shim_copy_attributes(int original, int file);

// The calling thread's own working folder. -1 goes back to that of the process.
int shim_enter_folder(int folder);
