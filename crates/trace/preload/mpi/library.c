// Finds the MPI library's functions and variables.
#include "library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

#ifdef OPEN_MPI
static const bool is_for_open_mpi = true;
#else
static const bool is_for_open_mpi = false;
#endif

// How many forwarded calls this thread is inside.
static _Thread_local unsigned depth __attribute__((tls_model("initial-exec")));

static _Noreturn void stop(const char* problem, const char* name) {
    dprintf(STDERR_FILENO,
            "bootcamp: the recording library was built for %s, but this process has loaded %s%s\n"
            "  fix: set MPICC to the mpicc of the MPI that the program uses\n",
            is_for_open_mpi ? "Open MPI" : "MPICH or an MPI derived from it", problem, name);
    _exit(3);
}

// Handles are pointers in Open MPI and integers in MPICH, so no call can pass from one to the other.
static void require_same_mpi(void) {
    static atomic_bool is_checked;
    if (is_checked) return;
    bool is_open_mpi = next_symbol("ompi_mpi_comm_world") != NULL;
    if (is_open_mpi != is_for_open_mpi) stop(is_open_mpi ? "Open MPI" : "another MPI", "");
    is_checked = true;
}

void* mpi_function(void* _Atomic* cache, const char* name) {
    require_same_mpi();
    void* found = next_symbol(name);
    if (!found) stop("an MPI that lacks ", name);
    return *cache = found;
}

void* mpi_variable(void* _Atomic* cache, const char* name) {
    // If the executable refers to the variable, the loader has moved it there.
    void* found = dlsym(RTLD_DEFAULT, name);
    return found ? (*cache = found) : mpi_function(cache, name);
}

void* begin_forwarding(void* _Atomic caches[2], const char* pmpi_name) {
    bool is_nested = depth++ > 0;
    void* next = atomic_load_explicit(&caches[is_nested], memory_order_relaxed);
    return next ?: mpi_function(&caches[is_nested], is_nested ? pmpi_name : pmpi_name + 1);
}

int end_forwarding(int result) {
    depth--;
    return result;
}
