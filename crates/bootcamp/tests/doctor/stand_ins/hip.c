// A stand-in for libamdhip64.so. With REAL_HEADER it has the installed ROCm's types, and otherwise
// ROCm 6's name for the properties, with the architecture far into them.
#include "mood.h"
#ifdef REAL_HEADER
#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#else
typedef int hipError_t, hipDevice_t, hipDeviceAttribute_t;
typedef struct { char name[256], other_fields[904], gcnArchName[256], more[56]; } hipDeviceProp_t;
#define hipGetDeviceProperties hipGetDevicePropertiesR0600
enum { hipDeviceAttributeMultiprocessorCount = 63 };
#endif

hipError_t hipRuntimeGetVersion(int *version) {
  *version = mood_is("old") ? 60241133 : 60443484;
  return 0;
}
hipError_t hipGetDeviceCount(int *count) {
  start();
  *count = device_count();
  return 0;
}
hipError_t hipDeviceGet(hipDevice_t *device, int ordinal) {
  *device = ordinal;
  return 0;
}
hipError_t hipDeviceGetName(char *name, int length, hipDevice_t device) {
  snprintf(name, length, "Stand-in MI300A");
  return 0;
}
hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device) {
  *bytes = (size_t)128 << 30;
  return 0;
}
hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t which, int device) {
  *value = which == hipDeviceAttributeMultiprocessorCount ? 228 : 0;
  return 0;
}
hipError_t hipDeviceGetPCIBusId(char *id, int length, int device) {
  snprintf(id, length, "%04x:02:00.0", device);
  return 0;
}
hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
  memset(properties, 1, sizeof *properties);
  strcpy(properties->name, "gfx000 is only its name");
  strcpy(properties->gcnArchName, "gfx942:sramecc+:xnack-");
  return 0;
}
