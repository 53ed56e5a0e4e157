// What the files behind `stand_in_gpus` share.
#include "../stand-ins/opencl.h"

// The memory behind a device address. Any other address comes back as it is.
void* behind(const void* address);

// Lets the kernels that wait in this queue run.
void release_kernels(Handle queue);
