// A library with just enough of CUDA's driver and of HIP to be found and called. It does no work.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static int allocate(void** address, size_t bytes) { return (*address = calloc(1, bytes)) == NULL; }

int cuCtxGetDevice(int* device) { return *device = 0; }
int cuMemHostAlloc(void** address, size_t bytes) { return allocate(address, bytes); }
int cuMemcpyDtoHAsync_v2(void) { return 0; }
int cuStreamSynchronize(void) { return 0; }
int cuStreamSynchronize_v9(void) { return 0; }

int cuGetProcAddress_v2(const char* name, void** function, int version) {
    if (strcmp(name, "cuGetProcAddress") == 0) *function = cuGetProcAddress_v2;
    if (strcmp(name, "cuMemHostAlloc") == 0) *function = cuMemHostAlloc;
    if (strcmp(name, "cuMemcpyDtoHAsync") == 0) *function = cuMemcpyDtoHAsync_v2;
    if (strcmp(name, "cuStreamSynchronize") == 0) {
        *function = version > 13000 ? cuStreamSynchronize_v9 : cuStreamSynchronize;
    }
    return 0;
}

int hipGetDevice(int* device) { return *device = 0; }
int hipHostMalloc(void** address, size_t bytes) { return allocate(address, bytes); }
int hipLaunchKernel(void) { return 0; }

// The program gives a kernel's name in place of its address.
const char* hipKernelNameRefByPtr(const char* stub) { return stub; }
const char* hipKernelNameRef(const char* function) { return function; }

// No library after this one has this function, though one before it would find it here.
int is_last(void) { return dlsym(RTLD_NEXT, "is_last") == NULL; }
