// Records HIP on AMD's GPUs and on the simulator's, and the simulator's runtime of CUDA.
//
// The latter has the same calls under other names, and goes through no driver that cuda.c would see.
// It jumps from cudaMalloc to simulated_cudaMalloc. That is what is wrapped, so a real one is left alone.
#include "vendor.h"

static void load_hip(struct runtime* runtime, void* library) {
    runtime->launches_block = is_switched_on("HIP_LAUNCH_BLOCKING");
    FIND(runtime->current_device, library, "hipGetDevice");
    FIND(runtime->capture_status, library, "hipStreamIsCapturing");
    FIND(runtime->error_name, library, "hipGetErrorName");
    FIND(runtime->create_event, library, "hipEventCreateWithFlags");
    FIND(runtime->destroy_event, library, "hipEventDestroy");
    FIND(runtime->record_event, library, "hipEventRecord");
    FIND(runtime->elapsed_time, library, "hipEventElapsedTime");
    FIND(runtime->name_of_stub, library, "hipKernelNameRefByPtr");
    FIND(runtime->name_of_function, library, "hipKernelNameRef");
    load_simulator(runtime, library);
}

static void load_simulated_cuda(struct runtime* runtime, void* library) {
    runtime->launches_block = is_switched_on("CUDA_LAUNCH_BLOCKING");
    FIND(runtime->current_device, library, "simulated_cudaGetDevice");
    FIND(runtime->error_name, library, "simulated_cudaGetErrorName");
    FIND(runtime->destroy_event, library, "simulated_cudaEventDestroy");
    FIND(runtime->record_event, library, "simulated_cudaEventRecord");
    FIND(runtime->elapsed_time, library, "simulated_cudaEventElapsedTime");
    load_simulator(runtime, library);
}

static struct runtime hip = {.load = load_hip}, simulated_cuda = {.load = load_simulated_cuda};

// hipPitchedPtr.
struct pitched {
    handle address;
    size_t pitch, width, height;
};

static struct layout layout_of_pitched(struct pitched memory) {
    return (struct layout){(uintptr_t)memory.address, memory.pitch, memory.height};
}

// hipMemcpy3DParms.
struct copy_3d {
    struct side_3d {
        handle array;
        size_t x, y, z;
        struct pitched memory;
    } from, to;
    struct extent extent;
    int direction;
};

static struct layout layout_3d(const struct side_3d* side) {
    return side->array ? ROWS(0, 0) : from_corner(layout_of_pitched(side->memory), side->x, side->y, side->z);
}

static void copy_3d(struct gpu_call* call, const struct copy_3d* box, handle stream) {
    if (box) copy_box(call, layout_3d(&box->to), layout_3d(&box->from), box->extent, box->direction, stream);
}

static void copy_and_wait(struct gpu_call* call, handle to, handle from, size_t bytes, int direction,
                          handle stream) {
    call->always_blocks = true;
    copy(call, to, from, bytes, direction, stream);
}

// The simulator's headers call one of these at the start, where the vendors' would choose other symbols.
#define PER_THREAD_SWITCH(symbol)                  \
    EXPORTED void symbol(void) {                   \
        void (*real)(void) = next_symbol(#symbol); \
        use_per_thread_streams();                  \
        if (real) real();                          \
    }
PER_THREAD_SWITCH(simulated_hipUsePerThreadDefaultStream)
PER_THREAD_SWITCH(simulated_cudaUsePerThreadDefaultStream)

#define EXPORTED_WRAPPER(symbol, name, runtime, per_thread, parameters, ...) \
    EXPORTED int symbol parameters;                                          \
    WRAPPER(symbol, parameters, __VA_ARGS__, {name, LAYER_DEVICE, 0},        \
            #symbol, runtime, .is_per_thread = per_thread)

// A row holds the call's name without its prefix, and then what WRAPPER takes.
#define HIP_CALL(name, ...) EXPORTED_WRAPPER(hip##name, "hip" #name, &hip, false, __VA_ARGS__)
// One that came with ROCm 6.
#define NEW_HIP_CALL HIP_CALL
#define CALL(name, ...)         \
    HIP_CALL(name, __VA_ARGS__) \
    EXPORTED_WRAPPER(simulated_cuda##name, "cuda" #name, &simulated_cuda, false, __VA_ARGS__)
// The symbol that ends in _spt is for a program that was compiled with a default stream for each thread.
#define STREAM_CALL(name, ...) \
    CALL(name, __VA_ARGS__) EXPORTED_WRAPPER(hip##name##_spt, "hip" #name, &hip, true, __VA_ARGS__)

#define UNFOLLOWED(name, what) UNFOLLOWED_CALL(hip##name, "hip" #name, &hip, what)
#define UNFOLLOWED_IN_STREAM(name, what)                      \
    UNFOLLOWED(name, what)                                    \
    UNFOLLOWED_CALL(hip##name##_spt, "hip" #name, &hip, what) \
    UNFOLLOWED_CALL(simulated_cuda##name, "cuda" #name, &simulated_cuda, what)

#include "hip_calls.h"
