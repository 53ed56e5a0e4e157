// Calls the wrappers in recorder_wrappers.c. The first argument chooses the case.
#include <stddef.h>

__attribute__((weak)) void probe_call(void (*inside)(void));

int main(void) {
    for (int i = 0; i < 3; i++) probe_call(NULL);
    return 0;
}
