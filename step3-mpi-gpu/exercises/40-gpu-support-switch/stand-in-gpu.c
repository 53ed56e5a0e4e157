// Memory that the host cannot read, and an MPI_Allreduce that can once Cray's switch is on.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { DEVICE_BYTES = 1 << 20 };
static float *memory, *unused;

static void set_access(int access) {
    if (mprotect(memory, DEVICE_BYTES, access) != 0) abort();
}

float* device_alloc(int count) {
    if (!memory) memory = unused = mmap(NULL, DEVICE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED || (unused - memory + count) * sizeof(float) > DEVICE_BYTES) abort();
    unused += count;
    return unused - count;
}

void device_copy(float* to, const float* from, int count) {
    set_access(PROT_READ | PROT_WRITE);
    memcpy(to, from, count * sizeof(float));
    set_access(PROT_NONE);
}

int MPI_Allreduce(const void* send, void* receive, int count, MPI_Datatype type, MPI_Op op, MPI_Comm ranks) {
    const char* support = getenv("MPICH_GPU_SUPPORT_ENABLED");
    if (support && *support == '1') set_access(PROT_READ | PROT_WRITE);
    int code = PMPI_Allreduce(send, receive, count, type, op, ranks);
    set_access(PROT_NONE);
    return code;
}
