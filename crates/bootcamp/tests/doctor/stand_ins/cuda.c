// A stand-in for libcuda.so.1. With REAL_HEADER, names, types and numbers are those of cuda.h.
#include "mood.h"
#ifdef REAL_HEADER
#include <cuda.h>
#else
typedef int CUresult, CUdevice, CUdevice_attribute;
#define cuDeviceTotalMem cuDeviceTotalMem_v2
enum {
  CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
  CUDA_ERROR_NO_DEVICE = 100,
  CUDA_ERROR_SYSTEM_DRIVER_MISMATCH = 803,
};
#endif

// Under a scheduler, the one GPU that it hands out.
static const char *bound(void) { return getenv("CUDA_VISIBLE_DEVICES"); }

CUresult cuDriverGetVersion(int *version) {
  *version = mood_is("old") ? 11080 : mood_is("a-little-old") ? 12020 : 13000;
  return 0;
}
CUresult cuInit(unsigned flags) {
  start();
  if (mood_is("mismatch")) return CUDA_ERROR_SYSTEM_DRIVER_MISMATCH;
  return bound() && !*bound() ? CUDA_ERROR_NO_DEVICE : 0;
}
CUresult cuDeviceGetCount(int *count) {
  *count = bound() && !strchr(bound(), ',') ? 1 : device_count();
  return 0;
}
CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  *device = ordinal + (bound() ? atoi(bound()) : 0);
  return 0;
}
CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  snprintf(name, length, "Stand-in H100");
  return 0;
}
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
  *bytes = (size_t)80 << 30;
  return 0;
}
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice device) {
  *value = which == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT       ? 132
           : which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9
                                                                   : 0;
  return 0;
}
CUresult cuDeviceGetPCIBusId(char *id, int length, CUdevice device) {
  snprintf(id, length, "0000:%02X:00.0", 0x1A + device);
  return 0;
}

#ifdef REAL_HEADER
// Enough for `prove` to run. As with a real GPU, the host cannot follow a device pointer.
#define FAR ((CUdeviceptr)1 << 62)

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) { return 0; }
CUresult cuCtxSetCurrent(CUcontext context) { return 0; }
CUresult cuCtxSynchronize(void) { return 0; }
CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  *address = (CUdeviceptr)malloc(bytes) + FAR;
  return 0;
}
CUresult cuMemFree(CUdeviceptr address) {
  free((void *)(address - FAR));
  return 0;
}
CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t bytes) {
  memcpy((void *)(to - FAR), from, bytes);
  return 0;
}
CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t bytes) {
  memcpy(to, (void *)(from - FAR), bytes);
  return 0;
}
#endif
