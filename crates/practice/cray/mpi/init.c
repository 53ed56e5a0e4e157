// Start-up, the questions that a program may ask the library, and fatal errors.
#include "cray.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool gpu_support_enabled(void) {
    const char* setting = getenv("MPICH_GPU_SUPPORT_ENABLED");
    return setting && atoi(setting) != 0;
}

static void require_gtl(void) {
    if (gpu_support_enabled() && !dlsym(RTLD_DEFAULT, "stand_in_gtl")) {
        fputs("MPIDI_CRAY_init: GPU_SUPPORT_ENABLED is requested, but GTL library is not linked\n", stderr);
        exit(1);
    }
}

DEFINE(Init, int* argc, char*** argv) {
    require_gtl();
    return INNER(Init)(argc, argv);
}

DEFINE(Init_thread, int* argc, char*** argv, int wanted, int* provided) {
    require_gtl();
    return INNER(Init_thread)(argc, argv, wanted, provided);
}

DEFINE(Session_init, MPI_Info info, MPI_Errhandler handler, MPI_Session* session) {
    require_gtl();
    return INNER(Session_init)(info, handler, session);
}

DEFINE(Get_library_version, char* text, int* length) {
    *length = sprintf(text, "MPI VERSION    : CRAY MPICH version 9.0.1 (a stand-in)\n");
    return MPI_SUCCESS;
}

// MPICH's own answer would be no, as it is built without GPU support.
int MPIX_GPU_query_support(int vendor, int* is_supported) {
    const char* gtl = vendor == MPIX_GPU_SUPPORT_HIP    ? "libmpi_gtl_hsa.so.0"
                      : vendor == MPIX_GPU_SUPPORT_CUDA ? "libmpi_gtl_cuda.so.0"
                                                        : NULL;
    *is_supported = gtl && gpu_support_enabled() && dlopen(gtl, RTLD_LAZY | RTLD_NOLOAD);
    return MPI_SUCCESS;
}

static int supports(int vendor) {
    int is_supported;
    MPIX_GPU_query_support(vendor, &is_supported);
    return is_supported;
}

int MPIX_Query_cuda_support(void) { return supports(MPIX_GPU_SUPPORT_CUDA); }
int MPIX_Query_hip_support(void) { return supports(MPIX_GPU_SUPPORT_HIP); }

void abort_job(const char* format, ...) {
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    int rank = 0, is_initialized;
    PMPI_Initialized(&is_initialized);
    if (is_initialized) PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    fflush(stdout);
    fprintf(stderr, "%s\nMPICH ERROR [Rank %d] - Abort(1): Internal error (in a stand-in for Cray MPICH)\n", reason,
            rank);
    // MPI_Abort would let the launcher kill the job before it has passed these lines on.
    _Exit(1);
}
