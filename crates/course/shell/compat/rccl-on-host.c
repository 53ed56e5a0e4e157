// The librccl of `stand_in_rccl_alone`, whose callers pass host memory, never synchronize, and expect
// the version DRAWN_VERSION. Each call goes on to the simulator, by way of failing-rccl.c.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <rccl/rccl.h>

#define NEXT(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static int open_groups;

static ncclResult_t finish(ncclResult_t code) {
    int devices = 0;
    if (code != ncclSuccess || open_groups > 0 || hipGetDeviceCount(&devices) != hipSuccess) return code;
    while (devices-- > 0) {
        if (hipSetDevice(devices) != hipSuccess || hipDeviceSynchronize() != hipSuccess) return ncclUnhandledCudaError;
    }
    return ncclSuccess;
}

ncclResult_t ncclGetVersion(int* version) {
    *version = DRAWN_VERSION;
    return ncclSuccess;
}

ncclResult_t ncclGroupStart(void) {
    ncclResult_t code = NEXT(ncclGroupStart)();
    open_groups += code == ncclSuccess;
    return code;
}

ncclResult_t ncclGroupEnd(void) {
    ncclResult_t code = NEXT(ncclGroupEnd)();
    open_groups -= code == ncclSuccess;
    return finish(code);
}

ncclResult_t ncclAllReduce(const void* send, void* receive, size_t count, ncclDataType_t type, ncclRedOp_t op,
                           ncclComm_t comm, hipStream_t stream) {
    // A GPU reaches pinned memory. Pinning the same memory twice fails, and does no harm.
    (void)hipHostRegister((void*)send, count * sizeof(float), hipHostRegisterPortable);
    (void)hipHostRegister(receive, count * sizeof(float), hipHostRegisterPortable);
    return finish(NEXT(ncclAllReduce)(send, receive, count, type, op, comm, stream));
}
