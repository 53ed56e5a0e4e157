// Asks whether MPI can read GPU memory. An MPI that cannot would crash on a device pointer.
#pragma once
#include <dlfcn.h>

#include <cstring>

#include "device.h"
#include "job.h"

// Fails if the MPI says no. An MPI that offers no way to ask is trusted.
inline void require_gpu_aware_mpi() {
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(version, &length);
    if (std::strstr(version, "CRAY MPICH")) {
        const char* enabled = getenv("MPICH_GPU_SUPPORT_ENABLED");
        if (enabled && std::strcmp(enabled, "1") == 0) return;
        fail("Cray MPICH's GPU support is off (cray-gpu-support-off)\n"
             "  fix: export MPICH_GPU_SUPPORT_ENABLED=1");
    }
    for (const char* name : device::AWARENESS_QUERIES) {
        // The function is looked up at run time, so that the program links with an MPI that lacks it.
        auto query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, name));
        if (query && !query()) {
            fail("this MPI cannot read GPU memory (mpi-not-gpu-aware)\n"
                 "  fix: leave out --gpu-aware, or load a GPU-aware MPI and set its switch");
        }
    }
}
