// Finds a GPU's functions while it runs, as CUDA's runtime does: `gpu_lookup LIBRARY CASE`, on one rank.
#define _GNU_SOURCE
#include <assert.h>
#include <dlfcn.h>
#include <mpi.h>
#include <stdint.h>
#include <string.h>

static void* library;

static void send(float* values) {
    float received;
    MPI_Sendrecv(values, 1, MPI_FLOAT, 0, 0, &received, 1, MPI_FLOAT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
}

static void* fetch(const char* name, int version) {
    int (*get)(const char*, void**, int, uint64_t, void*) = dlsym(library, "cuGetProcAddress_v2");
    void* function;
    get("cuGetProcAddress", (void**)&get, version, 0, NULL);
    get(name, &function, version, 0, NULL);
    return function;
}

// It waits for its copy with that version of cuStreamSynchronize, or not at all with version 0.
static void cuda(int version) {
    int (*allocate)(float**, size_t, unsigned) = fetch("cuMemHostAlloc", 13000);
    int (*download)(float*, uintptr_t, size_t, void*) = fetch("cuMemcpyDtoHAsync", 13000);
    int (*synchronize)(void*) = fetch("cuStreamSynchronize", version);
    float* values;
    allocate(&values, sizeof *values, 0);
    download(values, 0x1000, sizeof *values, NULL);
    if (version != 0) synchronize(NULL);
    send(values);
}

struct dim3 {
    unsigned x, y, z;
};

static void hip(const char* kernel) {
    int (*allocate)(float**, size_t, unsigned) = dlsym(library, "hipHostMalloc");
    int (*launch)(const char*, struct dim3, struct dim3, void**, size_t, void*) =
        dlsym(library, "hipLaunchKernel");
    float* values;
    // HIP's runtime needs this library too.
    assert(dlopen("libstdc++.so.6", RTLD_LAZY));
    allocate(&values, sizeof *values, 0);
    // An argument that is no pointer must not be read.
    void* arguments[] = {(void*)1, (void*)1, &values};
    launch(kernel, (struct dim3){1, 1, 1}, (struct dim3){1, 1, 1}, arguments, 0, NULL);
    send(values);
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    assert(!dlsym(RTLD_DEFAULT, "hipMalloc") && dlerror());
    assert(!dlsym(dlopen(NULL, RTLD_LAZY), "ncclAllReduce") && dlerror());
    library = dlopen(argv[1], RTLD_LAZY | RTLD_GLOBAL);
    assert(!dlsym(library, "hipMalloc") && dlerror());
    int (*is_last)(void) = dlsym(RTLD_DEFAULT, "is_last");
    assert(is_last());

    if (strcmp(argv[2], "no-wait") == 0) {
        cuda(0);
    } else if (strcmp(argv[2], "wait") == 0) {
        cuda(13000);
    } else if (strcmp(argv[2], "future-wait") == 0) {
        cuda(99000);
    } else {
        hip(argv[2]);
    }
    MPI_Finalize();
}
