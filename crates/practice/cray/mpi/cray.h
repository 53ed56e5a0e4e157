// A stand-in for libmpi_cray: a layer over this machine's MPICH that knows the simulated GPUs.
//
// The host cannot read a device address, but the simulator keeps each allocation's bytes in host
// memory, its backing. With GTL linked and MPICH_GPU_SUPPORT_ENABLED=1, each call hands MPICH the
// backing in place of the device address. Otherwise a device address ends the job, as on a Cray.
// Like the real library, this one never waits for queued kernels.
#pragma once
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>

#define INTERNAL __attribute__((visibility("hidden")))

// The inner MPICH's function of this name. Each use looks it up once.
#define INNER(name)                                          \
    ({                                                       \
        static __typeof__(PMPI_##name)* _Atomic found;       \
        if (!found) found = dlsym(RTLD_NEXT, "PMPI_" #name); \
        found;                                               \
    })

// Starts the definition of a call under both its names. Profilers and Fortran use the PMPI_ one.
#define DEFINE(name, ...)                                                    \
    int MPI_##name(__VA_ARGS__) __attribute__((weak, alias("PMPI_" #name))); \
    int PMPI_##name(__VA_ARGS__)

// Whether MPICH_GPU_SUPPORT_ENABLED is on.
INTERNAL bool gpu_support_enabled(void);

// Prints why the job cannot go on, and aborts it.
INTERNAL _Noreturn void abort_job(const char* format, ...) __attribute__((format(printf, 1, 2)));

// What MPICH gets in place of `buffer`: its backing, or itself if it is host memory.
INTERNAL void* host_address(const void* buffer);

// other_calls.c declares MPI's calls in its own way, and so does without mpi.h.
#ifndef WITHOUT_MPI_H
#include <mpi.h>

// Whether `buffer` is in device memory. For MPI_BOTTOM, `type` holds the address.
INTERNAL bool on_device(const void* buffer, MPI_Datatype type);

// Like host_address, and checks that `count` elements of `type` lie within the allocation.
INTERNAL void* host_buffer(const void* buffer, MPI_Count count, MPI_Datatype type);

// The same for a message, which touches no memory if its peer is MPI_PROC_NULL.
static inline void* host_message(const void* buffer, int count, MPI_Datatype type, int peer) {
    return host_buffer(buffer, peer == MPI_PROC_NULL ? 0 : count, type);
}
#endif
