// Foundation links Swift's concurrency runtime, which would link libdispatch. Its tables and its start-up cost a twelfth
// of a `get`, and `vault` starts no task and no queue, which LayerTests checks. These keep it out of the static binary.
// They are hidden, so a dynamic build's libraries do not see them.
#ifdef __linux__
#include <stdlib.h>

#define STAND_IN __attribute__((weak, visibility("hidden")))
#define NEVER_CALLED(name) STAND_IN void name(void) { abort(); }

STAND_IN char _dispatch_main_q, _dispatch_queue_attr_concurrent, _dispatch_source_type_timer;
NEVER_CALLED(dispatch_activate)
NEVER_CALLED(dispatch_after_f)
NEVER_CALLED(dispatch_assert_queue)
NEVER_CALLED(dispatch_async_f)
NEVER_CALLED(dispatch_main)
NEVER_CALLED(dispatch_queue_attr_make_with_qos_class)
NEVER_CALLED(dispatch_queue_create)
NEVER_CALLED(dispatch_queue_set_width)
NEVER_CALLED(dispatch_release)
NEVER_CALLED(dispatch_set_context)
NEVER_CALLED(dispatch_source_create)
NEVER_CALLED(dispatch_source_set_event_handler_f)
NEVER_CALLED(dispatch_source_set_timer)
NEVER_CALLED(dispatch_walltime)
#endif
