// How the wrappers reach the MPI library.
//
// We do not link it. This library is also loaded into shells, and into Python before mpi4py has chosen
// an MPI, so every function and predefined handle is looked up at its first use.
#pragma once
#include <mpi.h>
#include <stdatomic.h>

#include "../record.h"

// Open MPI 5 has most of MPI 4's calls, but not the forms for large counts.
#if MPI_VERSION >= 4 || (defined OPEN_MPI && OMPI_MAJOR_VERSION >= 5)
#define HAS_MPI_4_CALLS
#endif

// These two end the process with a message if it has not loaded the MPI that mpi.h belongs to.
void* mpi_function(void* _Atomic* cache, const char* name);
void* mpi_variable(void* _Atomic* cache, const char* name);

#define CACHED(find, name)                                                        \
    ({                                                                            \
        static void* _Atomic cache;                                               \
        atomic_load_explicit(&cache, memory_order_relaxed) ?: find(&cache, name); \
    })

// Open MPI's predefined handles, such as MPI_COMM_WORLD, are the addresses of its variables.
#ifdef OPEN_MPI
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, variable) ((type)CACHED(mpi_variable, #variable))
#endif

// MPI's own function, for the calls that we make ourselves.
#define INNER(name) ((__typeof__(PMPI_##name)*)CACHED(mpi_function, "PMPI_" #name))

// Starts the definition of a wrapper under both its names. Fortran's bindings call the PMPI_ one.
#define DEFINE(name, ...)                                                       \
    EXPORTED int MPI_##name(__VA_ARGS__) __attribute__((alias("PMPI_" #name))); \
    EXPORTED int PMPI_##name(__VA_ARGS__)

// Passes the program's call on. It goes to the next MPI_ function, which may be another tool's. When that
// tool calls the PMPI_ one, the call comes back here, and must then go to the next PMPI_ function.
#define FORWARD(name, ...) FORWARD_AS(__typeof__(PMPI_##name), name, __VA_ARGS__)
#define FORWARD_AS(Function, name, ...)                                      \
    ({                                                                       \
        static void* _Atomic caches[2];                                      \
        Function* next = (Function*)begin_forwarding(caches, "PMPI_" #name); \
        end_forwarding(next(__VA_ARGS__));                                   \
    })
void* begin_forwarding(void* _Atomic caches[2], const char* pmpi_name);
int end_forwarding(int result);
