// Turns device addresses into the host addresses that MPICH can use.
#include "cray.h"

#include <stdint.h>

// The simulator's `Allocation`, in crates/simulator/src/backing.rs.
struct allocation {
    uintptr_t start, size, backing;
};

static bool (*simulator_find)(uintptr_t address, struct allocation* found);

// A program with no simulator, such as one for OpenCL or the real ROCm, has only host memory here.
// The loader has mapped all the libraries that a program links before it runs a constructor.
__attribute__((constructor)) static void look_for_simulator(void) {
    simulator_find = dlsym(RTLD_DEFAULT, "bootcamp_simulator_find_allocation");
}

static bool find(uintptr_t address, struct allocation* found) {
    return simulator_find && simulator_find(address, found);
}

static void* backing_of(const void* buffer, const struct allocation* allocation) {
    if (!gpu_support_enabled()) {
        // Cray MPICH takes the address for host memory, and asks the kernel to copy it.
        abort_job("process_vm_readv: Bad address\n"
                  "Assertion failed in file ../src/mpid/ch4/shm/cray_common/cray_common_memops.c at line 461: 0");
    }
    if (!allocation->backing) abort_job("MPI was given %p, which is in no live allocation of device memory", buffer);
    return (void*)((uintptr_t)buffer - allocation->start + allocation->backing);
}

void* host_address(const void* buffer) {
    struct allocation allocation;
    return find((uintptr_t)buffer, &allocation) ? backing_of(buffer, &allocation) : (void*)buffer;
}

// Finds the allocation that the first element of `buffer` is in.
static bool find_buffer(const void* buffer, MPI_Datatype type, struct allocation* found) {
    // An invalid type is left for MPICH to report, under the name of the program's own call.
    if (!simulator_find || type == MPI_DATATYPE_NULL) return false;
    MPI_Count first = 0, size;
    if (buffer == MPI_BOTTOM) PMPI_Type_get_true_extent_x(type, &first, &size);
    return find((uintptr_t)buffer + first, found);
}

bool on_device(const void* buffer, MPI_Datatype type) {
    struct allocation allocation;
    return find_buffer(buffer, type, &allocation);
}

void* host_buffer(const void* buffer, MPI_Count count, MPI_Datatype type) {
    struct allocation allocation;
    if (count <= 0 || !find_buffer(buffer, type, &allocation)) return (void*)buffer;
    void* backing = backing_of(buffer, &allocation);

    MPI_Count lower_bound, stride, first, size;
    PMPI_Type_get_extent_x(type, &lower_bound, &stride);
    PMPI_Type_get_true_extent_x(type, &first, &size);
    // A type's extent may be negative, which lays the elements out backwards.
    MPI_Count to_last = (count - 1) * stride, offset = (uintptr_t)buffer - allocation.start + first;
    MPI_Count start = offset + (to_last < 0 ? to_last : 0), end = offset + size + (to_last > 0 ? to_last : 0);
    if (start < 0 || end > (MPI_Count)allocation.size) {
        abort_job("MPI was asked for bytes %lld to %lld of a device allocation of %zu bytes.\n"
                  "Check the count, which is in elements. A datatype may span only one allocation here.",
                  (long long)start, (long long)end, (size_t)allocation.size);
    }
    return backing;
}
