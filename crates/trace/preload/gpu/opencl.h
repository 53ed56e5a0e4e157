// What the wrappers of OpenCL share. They declare its types themselves, so no SDK is needed to build them.
#pragma once
#include "device.h"

typedef int32_t cl_int;
typedef uint32_t cl_uint, cl_bool;
typedef uint64_t cl_bitfield;
typedef struct cl_context* cl_context;
typedef struct cl_device* cl_device_id;
typedef struct cl_queue* cl_command_queue;
typedef struct cl_event* cl_event;
typedef struct cl_kernel* cl_kernel;
typedef struct cl_mem* cl_mem;

enum {
    CL_SUCCESS = 0,
    CL_COMPLETE = 0,
    CL_PROFILING_INFO_NOT_AVAILABLE = -7,
    CL_INVALID_VALUE = -30,

    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE = 1 << 0,
    CL_QUEUE_PROFILING_ENABLE = 1 << 1,
    CL_QUEUE_ON_DEVICE = 1 << 2,
    CL_MEM_SVM_FINE_GRAIN_BUFFER = 1 << 10,
    CL_KERNEL_ARG_TYPE_CONST = 1 << 0,

    CL_QUEUE_PROPERTIES = 0x1093,
    CL_QUEUE_PROPERTIES_ARRAY = 0x1098,
    CL_MEM_SIZE = 0x1102,
    CL_KERNEL_FUNCTION_NAME = 0x1190,
    CL_KERNEL_NUM_ARGS = 0x1191,
    CL_KERNEL_ARG_TYPE_QUALIFIER = 0x1199,
    CL_EVENT_COMMAND_QUEUE = 0x11D0,
    CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11D3,
    CL_PROFILING_COMMAND_QUEUED = 0x1280,
    CL_PROFILING_COMMAND_START = 0x1282,
    CL_PROFILING_COMMAND_END = 0x1283,
};

// The parameters with which every clGet...Info ends.
#define INFO_PARAMETERS cl_uint what, size_t size, void *value, size_t *size_needed

EXPORTED cl_int clGetCommandQueueInfo(cl_command_queue queue, INFO_PARAMETERS);
EXPORTED cl_int clGetEventInfo(cl_event event, INFO_PARAMETERS);
EXPORTED cl_int clGetEventProfilingInfo(cl_event event, INFO_PARAMETERS);
cl_int clGetKernelInfo(cl_kernel kernel, INFO_PARAMETERS);
cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, INFO_PARAMETERS);
cl_int clRetainEvent(cl_event event);
cl_int clReleaseEvent(cl_event event);

// OpenCL's own function of this name.
#define REAL(name)                                          \
    ({                                                      \
        static void* _Atomic address;                       \
        (__typeof__(&name))opencl_function(&address, #name); \
    })
void* opencl_function(void* _Atomic* address, const char* name);

// Starts to record the wrapper's call. Inside another recorded call, it only passes the call on.
#define BEGIN_OR_PASS_ON(call, name, arguments)                 \
    static struct function function = {#name, LAYER_DEVICE, 0}; \
    if (!CALL_BEGIN(call, &function)) return REAL(name) arguments

// Ends a call, and records `code` if that is an error. Returns `code`.
cl_int opencl_end(struct call* call, cl_int code, uint64_t bytes);

// ---- opencl_kernels.c ----

// Adds a launch of `kernel`, with the arguments that it holds now.
void opencl_launch(struct call* call, cl_command_queue queue, cl_kernel kernel, uint64_t threads);

// ---- opencl_queues.c ----

bool opencl_is_out_of_order(cl_command_queue queue);

// Whether the program made this queue without profiling, and this library turned it on.
bool opencl_hides_profiling(cl_command_queue queue);

// ---- opencl_timing.c ----

// Keeps `event` until its command has run. `queued_at` is the time just before it was queued.
void opencl_time(struct call* call, cl_event event, uint64_t queued_at);

// Records the times of the commands that have run.
void opencl_collect_times(void);
