// What the wrappers of CUDA, HIP and NCCL share. The two vendors' calls differ in little but their names,
// so each wrapper is one row of a table, which says what the call does with the functions below.
#pragma once
#include "device.h"

// Streams, events, kernels and addresses are all handles here, as none is dereferenced.
typedef void* handle;

// The statuses that matter here. CUDA's runtime, its driver and HIP give them the same numbers.
enum { SUCCESS = 0, SHUTTING_DOWN = 4, NOT_FOUND = 500, NOT_READY = 600 };

// The vendor's functions that this library calls for itself. Those that a release lacks are NULL.
struct runtime {
    // Fills in the rest, from the library that has been opened as `library`.
    void (*load)(struct runtime* runtime, void* library);
    atomic_bool is_loaded;
    // Whether an environment variable makes each launch wait for its kernel.
    bool launches_block;

    int (*current_device)(int* device);
    int (*capture_status)(handle stream, int* status);
    const char* (*error_name)(int status);
    int (*create_event)(handle* event, unsigned flags);
    int (*destroy_event)(handle event);
    int (*record_event)(handle event, handle stream);
    int (*elapsed_time)(float* milliseconds, handle start, handle end);

    // The driver has two kinds of handle for a kernel, and a pair of functions for each.
    struct kernel_queries {
        int (*name)(const char** name, handle kernel);
        int (*parameter)(handle kernel, size_t index, size_t* offset, size_t* size);
    } kernel_queries[2];
    // HIP has only these, for the address of a kernel's stub and for a module's function.
    const char* (*name_of_stub)(handle stub, handle stream);
    const char* (*name_of_function)(handle function);
};

// ---- lookup.c ----

// A wrapper, and the vendor's function behind it.
struct entry_point {
    struct function function;
    // The vendor's symbol. It may differ from the name that the user knows, which is in `function`.
    const char* symbol;
    // NULL for NCCL.
    struct runtime* runtime;
    void* wrapper;
    // What is said of a call that is not followed.
    const char* unfollowed;
    // Whether the null stream means the calling thread's own stream.
    bool is_per_thread;
    // Whether it is handed out by cuGetProcAddress, and not found by its symbol.
    bool is_fetched;
    void* _Atomic real;
};

// The linker gathers all of them here.
extern struct entry_point *__start_entry_points[], *__stop_entry_points[];
#define FOR_EACH_ENTRY_POINT(each) \
    for (struct entry_point** each = __start_entry_points; each < __stop_entry_points; each++)

// The vendor's function, or NULL if the program has loaded no library that has it.
void* real_function(struct entry_point* entry);

// Opens the library that holds `address`, and so keeps it loaded.
void* library_at(void* address);

// Stores the address of a library's function in a pointer of any type.
#define FIND(pointer, library, name) (pointer = (__typeof__(pointer))library_function(library, name))
void* library_function(void* library, const char* name);

// ---- vendor.c ----

struct stream {
    // What the vendor's calls take for it.
    handle handle;
    // Its number in the record. Each device's default streams have their own.
    uint64_t id;
    uint32_t device;
    enum stream_kind kind;
};

// What the host waits for.
struct wait {
    enum scope scope;
    uint64_t id;
    // Set only for SCOPE_STREAM.
    struct stream stream;
};

// A kernel, a copy or a memset.
struct work {
    struct stream stream;
    uint64_t bytes;
    struct range reads, writes;
    bool is_kernel;
    uint32_t kernel, pointer_count;
    uint64_t threads;
    struct kernel_pointer pointers[MAX_KERNEL_POINTERS];
};

// A recorded call in progress.
struct gpu_call {
    struct call call;
    struct runtime* runtime;
    bool is_per_thread, has_work, has_waited;
    // Whether it waits for its work, whatever the rule for such work is.
    bool always_blocks;
    struct wait wait;
    struct timer* timer;
    struct work work;
};

// As call_begin. NCCL's calls get the runtime that the program used last, or NULL.
bool gpu_begin(struct gpu_call* call, struct entry_point* entry, void* return_address, void* frame);

// Ends a call, and returns `status`. It leaves NCCL's calls to nccl.c.
int gpu_end(struct gpu_call* call, int status);
int nccl_end(struct gpu_call* call, int status);

// Says that the call will queue `call->work`, and whether it returns only when that is done.
void gpu_queue(struct gpu_call* call, bool blocks);

// Says that the call will wait, or that it has found the work done.
void gpu_wait(struct gpu_call* call, struct wait wait);

// Whether an environment variable is 1.
bool is_switched_on(const char* variable);

// Loads the functions that the simulator has only for this library, if `library` is the simulator's.
void load_simulator(struct runtime* runtime, void* library);

// Where a wrapper was called from, as call_begin takes it.
#define CALLER __builtin_return_address(0), __builtin_frame_address(0)

#define ENTRY_POINT(identifier, ...)                                                               \
    static struct entry_point identifier##_entry = {__VA_ARGS__, .wrapper = identifier};           \
    __attribute__((used, section("entry_points"))) static struct entry_point* identifier##_place = \
        &identifier##_entry

// Defines the wrapper `identifier`. The statement `before` runs before the vendor's function, and `after`
// if that has succeeded. Both can use the parameters and `call`. The rest initializes its entry point.
#define WRAPPER(identifier, parameters, arguments, before, after, ...)            \
    ENTRY_POINT(identifier, __VA_ARGS__);                                         \
    int identifier parameters {                                                   \
        __typeof__(&identifier) real = real_function(&identifier##_entry);        \
        struct gpu_call call[1];                                                  \
        if (!real) return NOT_FOUND;                                              \
        if (!gpu_begin(call, &identifier##_entry, CALLER)) return real arguments; \
        before;                                                                   \
        int status = real arguments;                                              \
        if (status == SUCCESS) {                                                  \
            after;                                                                \
        }                                                                         \
        return gpu_end(call, status);                                             \
    }

// For a function whose arguments are not looked at. Each must be an integer or a pointer. The wrapper
// passes on more registers and stack slots than any such function reads.
#define ANY_PARAMETERS                                                                                   \
    (handle a, handle b, handle c, handle d, handle e, handle f, handle g, handle h, handle i, handle j, \
     handle k, handle l)
#define PASS_ON(entry) pass_on_unfollowed(entry, CALLER, (handle[]){a, b, c, d, e, f, g, h, i, j, k, l})
int pass_on_unfollowed(struct entry_point* entry, void* return_address, void* frame, const handle* words);

#define UNFOLLOWED_CALL(symbol, name, runtime, what)                                    \
    EXPORTED int symbol ANY_PARAMETERS;                                                 \
    ENTRY_POINT(symbol, {name, LAYER_DEVICE, 0}, #symbol, runtime, .unfollowed = what); \
    int symbol ANY_PARAMETERS { return PASS_ON(&symbol##_entry); }

// ---- vendor_streams.c ----

// The handle that a call with no stream among its arguments works on.
#define NULL_STREAM ((handle)0)

uint32_t current_device(struct gpu_call* call);

// Finds the stream that the program means. It returns false if that stream's work goes into a graph.
bool find_stream(struct gpu_call* call, handle given, struct stream* stream);

// Makes the null stream mean each thread's own from now on.
void use_per_thread_streams(void);

void stream_created(struct gpu_call* call, handle stream, unsigned flags);
void stream_destroyed(handle stream);
void capture_begins(struct gpu_call* call);
void event_recorded(struct gpu_call* call, handle event, handle stream);
void stream_waits(struct gpu_call* call, handle stream, handle event);
void wait_for_device(struct gpu_call* call, uint32_t device);
void wait_for_stream(struct gpu_call* call, handle stream);
void wait_for_event(struct gpu_call* call, handle event);

// ---- vendor_memory.c ----

// The values of cudaMemcpyKind and hipMemcpyKind. The first four are two flags.
enum direction { TO_DEVICE = 1, FROM_DEVICE = 2, ON_DEVICE = 3, BY_ADDRESS = 4 };

// The size of a box of memory. Its width is in bytes.
struct extent {
    size_t width, height, depth;
};

// Where such a box lies.
struct layout {
    // It is 0 for a CUDA array or a __device__ variable.
    uint64_t address;
    size_t pitch, rows_per_slice;
};

// One side of a copy, as the driver describes it. HIP has the same structs.
struct side_2d {
    size_t x, y;
    unsigned memory_type;
    handle host, device, array;
    size_t pitch;
};

struct copy_2d {
    struct side_2d from, to;
    size_t width, height;
};

// The stream of a call whose name does not end in Async.
#define NOT_ASYNC ((handle)UINTPTR_MAX)

void copy(struct gpu_call* call, handle to, handle from, size_t bytes, int direction, handle stream);
void copy_box(struct gpu_call* call, struct layout to, struct layout from, struct extent extent,
              int direction, handle stream);
void copy_2d(struct gpu_call* call, const struct copy_2d* copy, handle stream);
void fill(struct gpu_call* call, handle to, size_t bytes, handle stream);
void fill_box(struct gpu_call* call, struct layout to, struct extent extent, handle stream);

#define ROWS(address, pitch) ((struct layout){(uintptr_t)(address), pitch, 0})
#define AREA(width, height) ((struct extent){width, height, 1})

// The layout of the box whose first corner is `x` bytes, `y` rows and `z` slices into `whole`.
struct layout from_corner(struct layout whole, size_t x, size_t y, size_t z);

// The driver's description of one side, and whether that is on a device.
struct layout layout_of_side(const struct side_2d* side);
bool is_device_side(const struct side_2d* side);

enum memory { DEVICE_ONLY, HOST_VISIBLE };
void allocated(struct gpu_call* call, handle address, size_t bytes, enum memory memory);
void freed(struct gpu_call* call, handle address);

// For the calls that free memory at once. Each first waits for the device.
void wait_and_free(struct gpu_call* call, handle address);

// ---- vendor_kernels.c ----

struct dim3 {
    unsigned x, y, z;
};

struct launch {
    handle kernel;
    // Whether `kernel` is the address of its stub on the host, and not a module's handle.
    bool is_stub;
    struct dim3 grid, block;
    handle stream;
    // A program gives either the address of each argument, or a list that holds them all packed.
    void **arguments, **extra;
};

#define LAUNCH(call, ...) launch_kernel(call, &(struct launch){__VA_ARGS__})
void launch_kernel(struct gpu_call* call, const struct launch* launch);

// ---- vendor_timers.c. These do nothing unless the device is timed. ----

// Makes some timers for `device`, which is the current one.
void timers_prepare(struct gpu_call* call, uint32_t device);

// Starts to time the work that the call is about to queue. Returns NULL if it cannot.
struct timer* timer_start(struct gpu_call* call, const struct stream* stream);

enum outcome { WORK_REFUSED, WORK_QUEUED, WORK_DONE };
void timer_stop(struct gpu_call* call, struct timer* timer, enum outcome outcome);

// Records the times of the work that has run.
void timers_collect(struct gpu_call* call);

// Destroys the timers, for a call that may destroy their context.
void timers_discard(struct gpu_call* call);

// ---- nccl_pending.c: the operations of NCCL that the host does not know to be done ----

enum { ENTRY_NCCL_INIT = NCCL_ENTRIES, ENTRY_NCCL_OPERATION };

enum nccl_kind { NCCL_COLLECTIVE, NCCL_SEND, NCCL_RECEIVE };

// As src/record/nccl.rs reads it.
struct nccl_operation {
    uint64_t communicator, rank, size, kind, peer, group, sequence, count, stream;
};

// Adds one to the pending operations. If `may_block`, the call that ends its group waits for its partners.
void nccl_queue(struct call* call, const struct nccl_operation* operation, const struct stream* stream,
                bool may_block);
void nccl_await_group(struct call* call, uint64_t group);

// Says that an event now stands for a stream's work, and that a stream waits for an event.
void nccl_event_recorded(uint64_t event, const struct stream* stream);
void nccl_stream_waits(uint64_t stream, uint64_t event);

// Marks those that the call will wait for, and removes them once it has.
void nccl_await(struct call* call, const struct wait* wait);
void nccl_done(const struct call* call, const struct wait* wait);

// The same for a call that destroys their communicator.
void nccl_await_communicator(struct call* call, uint64_t communicator);
void nccl_forget_communicator(const struct call* call, uint64_t communicator);
