// How many devices take part, and the check of what each ends up with.
#pragma once
#include <string>

#include "../../step2-gpu/cpp/check.h"

inline int wanted_devices(int argc, char** argv) {
    if (argc == 1) return 2;
    char* rest = nullptr;
    long wanted = argc == 3 && argv[1] == std::string("--devices") ? std::strtol(argv[2], &rest, 10) : 0;
    if (wanted < 1 || wanted > 65535 || *rest) fail("usage: %s [--devices N], with N from 1", argv[0]);
    return wanted;
}

inline void require_devices(int wanted, int visible) {
    if (visible >= wanted) return;
    fail("step 4 wants %d devices, and has only %d\n  fix: --devices %d", wanted, visible, visible);
}

inline void verify(int device, float sum, int devices) {
    float expected = 10.0f * devices * (devices + 1) / 2;
    if (sum != expected) fail("device %d got %g, not %g", device, sum, expected);
    std::printf("Device %d: allreduce result %g\n", device, sum);
}
