// A stand-in for a GPU runtime, whose one device is described by two variables.
#include "device.h"

#include <stdlib.h>

static int setting(const char* name, int otherwise) {
    const char* text = getenv(name);
    return text ? atoi(text) : otherwise;
}

void describe_device(struct DeviceProperties* properties) {
    *properties = (struct DeviceProperties){
        .name = "Stand-in GPU",
        .compute_units = setting("STAND_IN_UNITS", 228),
        .memory_bytes = (unsigned long long)setting("STAND_IN_GIB", 128) << 30,
    };
}
