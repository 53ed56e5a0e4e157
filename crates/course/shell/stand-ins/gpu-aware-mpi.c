// With STAND_IN_GPU_AWARE=1, lets this machine's MPI_Allreduce sum buffers on a simulated AMD GPU.
// As many real MPIs do, it copies them on a stream of its own, and so waits for none of the program's kernels.
#include <hip/hip_runtime_api.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int MPIX_Query_rocm_support(void) {
    const char* aware = getenv("STAND_IN_GPU_AWARE");
    return aware && *aware == '1';
}

static int is_on_device(const void* address) {
    hipPointerAttribute_t attributes;
    return hipPointerGetAttributes(&attributes, address) == hipSuccess && attributes.type == hipMemoryTypeDevice;
}

static void copy(void* to, const void* from, size_t bytes) {
    static hipStream_t stream;
    if (!stream && hipStreamCreateWithFlags(&stream, hipStreamNonBlocking) != hipSuccess) abort();
    if (hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, stream) != hipSuccess) abort();
    if (hipStreamSynchronize(stream) != hipSuccess) abort();
}

int MPI_Allreduce(const void* send, void* receive, int count, MPI_Datatype type, MPI_Op op, MPI_Comm ranks) {
    if (!MPIX_Query_rocm_support() || !is_on_device(receive)) {
        return PMPI_Allreduce(send, receive, count, type, op, ranks);
    }
    fputs("stand-in MPI: summing in device memory\n", stderr);
    int size;
    PMPI_Type_size(type, &size);
    size_t bytes = (size_t)count * size;
    void* on_host = malloc(bytes);
    copy(on_host, send == MPI_IN_PLACE ? receive : send, bytes);
    int code = PMPI_Allreduce(MPI_IN_PLACE, on_host, count, type, op, ranks);
    copy(receive, on_host, bytes);
    free(on_host);
    return code;
}
