// Records CUDA on NVIDIA's GPUs, at the driver's API. Every program ends up there, whether it has the
// runtime linked in, loads it, calls the driver itself, or is written in HIP.
#include "vendor.h"

static int (*get_error_name)(int status, const char** name);
static int (*get_context_device)(int* device, handle context);

static const char* error_name(int status) {
    const char* name = NULL;
    if (get_error_name) get_error_name(status, &name);
    return name;
}

static void load_driver(struct runtime* runtime, void* library) {
    runtime->launches_block = is_switched_on("CUDA_LAUNCH_BLOCKING");
    runtime->error_name = error_name;
    FIND(get_error_name, library, "cuGetErrorName");
    FIND(get_context_device, library, "cuCtxGetDevice_v2");
    FIND(runtime->current_device, library, "cuCtxGetDevice");
    FIND(runtime->capture_status, library, "cuStreamIsCapturing");
    FIND(runtime->create_event, library, "cuEventCreate");
    FIND(runtime->destroy_event, library, "cuEventDestroy_v2");
    FIND(runtime->record_event, library, "cuEventRecord");
    FIND(runtime->elapsed_time, library, "cuEventElapsedTime");
    // The names came with CUDA 12.3, and the parameters with 12.4.
    FIND(runtime->kernel_queries[0].name, library, "cuKernelGetName");
    FIND(runtime->kernel_queries[0].parameter, library, "cuKernelGetParamInfo");
    FIND(runtime->kernel_queries[1].name, library, "cuFuncGetName");
    FIND(runtime->kernel_queries[1].parameter, library, "cuFuncGetParamInfo");
    load_simulator(runtime, library);
}

static struct runtime driver = {.load = load_driver};

static uint32_t device_of(struct gpu_call* call, handle context) {
    int device;
    bool is_known = get_context_device && get_context_device(&device, context) == SUCCESS;
    return is_known ? (uint32_t)device : current_device(call);
}

// The start of CUlaunchConfig.
struct configuration {
    struct dim3 grid, block;
    unsigned shared_bytes;
    handle stream;
};

static void launch_as(struct gpu_call* call, const struct configuration* given, handle kernel,
                      void** arguments, void** extra) {
    if (given) LAUNCH(call, kernel, false, given->grid, given->block, given->stream, arguments, extra);
}

// CUipcEventHandle.
struct shared_event {
    char bytes[64];
};

// CUDA_MEMCPY3D.
struct copy_3d {
    struct side_3d {
        size_t x, y, z, level;
        unsigned memory_type;
        handle host, device, array, reserved;
        size_t pitch, rows_per_slice;
    } from, to;
    struct extent extent;
};

static struct layout layout_3d(const struct side_3d* side, bool* is_on_device) {
    struct side_2d slice = {0, 0, side->memory_type, side->host, side->device, side->array, side->pitch};
    struct layout whole = layout_of_side(&slice);
    whole.rows_per_slice = side->rows_per_slice;
    *is_on_device = is_device_side(&slice);
    return from_corner(whole, side->x, side->y, side->z);
}

static void copy_3d(struct gpu_call* call, const struct copy_3d* copy, handle stream) {
    if (!copy) return;
    bool to_device, from_device;
    struct layout to = layout_3d(&copy->to, &to_device), from = layout_3d(&copy->from, &from_device);
    copy_box(call, to, from, copy->extent, to_device * TO_DEVICE | from_device * FROM_DEVICE, stream);
}

// A row holds the driver's symbol, the runtime's call that leads to it, and then what WRAPPER takes.
// It makes two wrappers. A program that calls the driver itself binds the first. The runtime fetches the
// second, which goes by the runtime's name, as that is the one in the user's source.
#define BOTH_WRAPPERS(identifier, name, runtime_name, per_thread, parameters, ...)                       \
    EXPORTED int identifier parameters;                                                                  \
    static int fetched_##identifier parameters;                                                          \
    WRAPPER(identifier, parameters, __VA_ARGS__, {name, LAYER_DEVICE, 0}, #identifier, &driver,          \
            .is_per_thread = per_thread)                                                                 \
    WRAPPER(fetched_##identifier, parameters, __VA_ARGS__, {runtime_name, LAYER_DEVICE, 0}, #identifier, \
            &driver, .is_per_thread = per_thread, .is_fetched = true)

#define CALL(symbol, runtime_name, ...) BOTH_WRAPPERS(symbol, #symbol, #runtime_name, false, __VA_ARGS__)

// The symbol with the suffix is for a program that was compiled with a default stream for each thread.
#define STREAM_CALL(symbol, suffix, runtime_name, ...) \
    CALL(symbol, runtime_name, __VA_ARGS__)            \
    BOTH_WRAPPERS(symbol##suffix, #symbol, #runtime_name, true, __VA_ARGS__)

#define UNFOLLOWED(symbol, what) UNFOLLOWED_CALL(symbol, #symbol, &driver, what)
#define UNFOLLOWED_IN_STREAM(symbol, suffix, what) \
    UNFOLLOWED(symbol, what) UNFOLLOWED_CALL(symbol##suffix, #symbol, &driver, what)

#include "cuda_calls.h"
