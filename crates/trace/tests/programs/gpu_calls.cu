// The ways in which CUDA and HIP queue work and wait for it, on two ranks: `gpu_calls [right] CASE...`.
#include <unistd.h>

#include "gpu.h"

constexpr int COUNT = 256, BYTES = COUNT * sizeof(float);

static float received[COUNT], pageable[COUNT];

__device__ float table[COUNT];

__global__ void set(float* array) { array[threadIdx.x] = 1; }

struct Field {
    int count;
    float* values;
};

__global__ void set_field(int first, Field field) { field.values[first + threadIdx.x] = field.count; }

template <class Body>
__global__ void for_each(Body body) {
    body(threadIdx.x);
}

static float* new_device() {
    float* array;
    CHECK(GPU(Malloc)(&array, BYTES));
    return array;
}

// Both a kernel and any MPI can use it.
static float* new_pinned() {
    float* array;
    CHECK(ALLOCATE_PINNED(&array, BYTES));
    return (float*)memset(array, 0, BYTES);
}

#define WAIT_IF_RIGHT if (is_right) CHECK(GPU(DeviceSynchronize)())

// ---- Each of these lacks a wait, unless `right` comes first. ----

static void in_struct() {
    float* array = new_pinned();
    set_field<<<1, COUNT, 0, stream>>>(0, Field{COUNT, array}); // struct
    WAIT_IF_RIGHT;
    EXCHANGE(array, received, COUNT); // struct: MPI
}

static void in_lambda() {
    float* array = new_pinned();
    for_each<<<1, COUNT, 0, stream>>>([=] __device__(int i) { array[i] = 1; }); // lambda
    WAIT_IF_RIGHT;
    EXCHANGE(array, received, COUNT); // lambda: MPI
}

static void column() {
    float *array = new_device(), *packed = new_pinned();
    CHECK(GPU(Memcpy2DAsync)(packed, 4, array, 64, 4, 16, GPU(MemcpyDeviceToHost), stream)); // column
    WAIT_IF_RIGHT;
    EXCHANGE(packed + 15, received, 1); // column: MPI
}

static void box() {
    float *array = new_device(), *pinned = new_pinned();
    GPU(Memcpy3DParms) copy = {};
    copy.srcPtr = {array, 64, 64, 4};
    copy.dstPtr = {pinned, 16, 16, 2};
    copy.dstPos = {0, 0, 1};
    copy.extent = {16, 2, 3};
    copy.kind = GPU(MemcpyDeviceToHost);
    CHECK(GPU(Memcpy3DAsync)(&copy, stream)); // box
    // It writes the values from 8 to 31.
    EXCHANGE(pinned, received, 8);
    EXCHANGE(pinned + 32, received, 8);
    WAIT_IF_RIGHT;
    EXCHANGE(pinned + 31, received, 1); // box: MPI
}

static void registered() {
    float* array = (float*)aligned_alloc(4096, 4096);
    CHECK(GPU(HostRegister)(array, 4096, 0));
    CHECK(GPU(MemcpyFromSymbolAsync)(array, table, BYTES, 0, GPU(MemcpyDeviceToHost), stream)); // registered
    WAIT_IF_RIGHT;
    EXCHANGE(array, received, COUNT); // registered: MPI
}

// None of these plain calls waits for the device.
static void no_wait() {
    float *array = new_pinned(), *first = new_device(), *second = new_device();
    set<<<1, COUNT>>>(array); // no-wait
    CHECK(GPU(Memset)(first, 0, BYTES));
    CHECK(GPU(Memcpy)(second, first, BYTES, GPU(MemcpyDeviceToDevice)));
    CHECK(GPU(Free)(nullptr));
    WAIT_IF_RIGHT;
    EXCHANGE(array, received, COUNT); // no-wait: MPI
}

// ---- These are right. ----

#define SENT_AFTER(on, wait)                 \
    set<<<1, COUNT, 0, on>>>(array);         \
    CHECK(GPU(EventRecord)(event, on));      \
    wait;                                    \
    assert(std::exchange(array[0], 0) == 1); \
    EXCHANGE(array, received, COUNT)

static void waits() {
    float *array = new_pinned(), *device = new_device();
    GPU(Event_t) event;
    CHECK(GPU(EventCreate)(&event));
    SENT_AFTER(stream, while (GPU(EventQuery)(event) == GPU(ErrorNotReady)) continue);
    SENT_AFTER(0, CHECK(GPU(Memcpy)(pageable, device, BYTES, GPU(MemcpyDeviceToHost))));
    SENT_AFTER(0, CHECK(GPU(Memcpy)(device, pageable, BYTES, GPU(MemcpyDefault))));
    SENT_AFTER(0, CHECK(GPU(MemcpyFromSymbol)(pageable, table, BYTES)));
    SENT_AFTER(0, CHECK(GPU(Memcpy2D)(pageable, 4, device, 64, 4, 16, GPU(MemcpyDeviceToHost))));
    SENT_AFTER(stream, CHECK(GPU(MemcpyAsync)(pageable, device, BYTES, GPU(MemcpyDeviceToHost), stream)));
    SENT_AFTER(stream, CHECK(GPU(Free)(device)));
    CHECK(GPU(GetLastError)());
}

// A thread's own default stream is not ordered with other streams, as the legacy one is.
static void default_stream() {
    float* array = new_pinned();
    set<<<1, COUNT, 0, new_stream(GPU(StreamDefault))>>>(array); // per-thread
    CHECK(GPU(StreamSynchronize)(0));
    EXCHANGE(array, received, COUNT); // per-thread: MPI
}

static void callback() {
    static volatile bool is_done;
    float* array = new_pinned();
    set<<<1, COUNT, 0, stream>>>(array);
    CHECK(GPU(StreamAddCallback)(stream, [](GPU(Stream_t), GPU(Error_t), void*) { is_done = true; }, nullptr, 0));
    while (!is_done) usleep(1000);
    EXCHANGE(array, received, COUNT);
}

// The error of a launch that is refused stays for the program to find, and nothing is queued.
static void refused() {
    float* array = new_pinned();
    set<<<1, 1 << 20, 0, stream>>>(array);
    assert(GPU(GetLastError)() != 0);
    EXCHANGE(array, received, COUNT);
}

// On the simulator, work runs only when it is waited for. So this prints 0 unless something else has run it.
static void stale() {
    float *array = new_pinned(), *unrelated = new_device();
    set<<<1, COUNT, 0, stream>>>(array);
    for (int i = 0; i < 100; i++) set<<<1, COUNT>>>(unrelated);
    CHECK(GPU(StreamSynchronize)(0));
    printf("before the wait: %g\n", array[0]);
}

__global__ void iterate(float* array, int rounds) {
    for (int i = 0; i < rounds; i++) array[threadIdx.x] = sqrtf(array[threadIdx.x] + i);
}

// Prints the time of its kernels by its own events.
static void timed() {
    float *array = new_device(), *pinned = new_pinned(), total = 0, milliseconds;
    GPU(Event_t) start, end;
    CHECK(GPU(EventCreate)(&start));
    CHECK(GPU(EventCreate)(&end));
    for (int step = 0; step < 20; step++) {
        CHECK(GPU(Memcpy)(array, pinned, BYTES, GPU(MemcpyHostToDevice))); // timed: upload
        CHECK(GPU(EventRecord)(start, stream));
        iterate<<<1, 32, 0, stream>>>(array, 10000); // timed: kernel
        CHECK(GPU(EventRecord)(end, stream));
        CHECK(GPU(MemcpyAsync)(pinned, array, BYTES, GPU(MemcpyDeviceToHost), stream)); // timed: download
        CHECK(GPU(StreamSynchronize)(stream));
        CHECK(GPU(EventElapsedTime)(&milliseconds, start, end));
        total += milliseconds;
        EXCHANGE(pinned, received, COUNT);
    }
    printf("kernels: %.3f ms\n", total);
}

// More launches than there are timers, with no wait between them.
static void many() {
    float* array = new_device();
    double start = MPI_Wtime();
    for (int i = 0; i < 10000; i++) set<<<1, 1, 0, stream>>>(array); // many
    CHECK(GPU(StreamSynchronize)(stream));
    printf("each launch: %.2f us\n", (MPI_Wtime() - start) * 100);
}

#ifdef WITH_GRAPHS
static void graph() {
    float* array = new_pinned();
    cudaGraph_t graph;
    cudaGraphExec_t instance;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    set<<<1, COUNT, 0, stream>>>(array);
    CHECK(cudaStreamEndCapture(stream, &graph));
    EXCHANGE(array, received, COUNT);
    CHECK(cudaGraphInstantiateWithFlags(&instance, graph, 0));
    CHECK(cudaGraphLaunch(instance, stream));
    CHECK(cudaStreamSynchronize(stream));
    assert(array[0] == 1);
}
#endif

static void reset() {
    CHECK(GPU(DeviceReset)());
    stream = new_stream(GPU(StreamNonBlocking));
}

int main(int argc, char** argv) {
    const Case cases[] = {
        {"struct", in_struct},      {"lambda", in_lambda}, {"column", column},   {"box", box},
        {"registered", registered}, {"no-wait", no_wait},  {"waits", waits},     {"per-thread", default_stream},
        {"callback", callback},     {"refused", refused},  {"stale", stale},     {"timed", timed},
        {"many", many},             {"reset", reset},
#ifdef WITH_GRAPHS
        {"graph", graph},
#endif
    };
    run_cases(argc, argv, cases);
}
