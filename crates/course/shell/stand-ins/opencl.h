// The few names of OpenCL that a preloaded stand-in needs, as OpenCL's own headers may be missing.
#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// A platform, device, context, queue, buffer, kernel or event.
typedef void* Handle;

enum { CL_SUCCESS = 0, CL_COMPLETE = 0, CL_DEVICE_NOT_FOUND = -1, CL_INVALID_VALUE = -30 };
enum { CL_DEVICE_TYPE_CPU = 2, CL_DEVICE_TYPE_GPU = 4 };
enum { CL_DEVICE_TYPE = 0x1000, CL_DEVICE_NAME = 0x102B, CL_DEVICE_PCI_BUS_INFO_KHR = 0x410F };
enum { CL_QUEUE_CONTEXT = 0x1090 };

// The loader's own function of this name.
#define REAL(name) ((__typeof__(&name))dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), #name))
