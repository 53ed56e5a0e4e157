// Wrappers of a made-up library, which test record.h with no MPI. They are built into the library.
#include "record.h"

EXPORTED void probe_call(void (*inside)(void)) {
    static struct function function = {.name = "probe_call", .layer = LAYER_MPI};
    struct call call;
    bool is_recorded = CALL_BEGIN(&call, &function);
    if (inside) inside();
    if (is_recorded) call_end(&call, 8);
}
