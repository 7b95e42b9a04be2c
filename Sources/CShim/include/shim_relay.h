// What `run` needs to become a command, or to stay between it and its output.
#pragma once

int shim_execute(char *_Nullable const *_Nonnull arguments, char *_Nullable const *_Nonnull variables);
int shim_pseudo_terminal(int like, int *_Nonnull ends);
void shim_widen_pipe(int end, int size);
int shim_fork_relayed(int changes);
void shim_stop_forwarding(void);
int shim_fork(void);
