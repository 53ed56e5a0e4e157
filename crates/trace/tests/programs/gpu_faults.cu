// Right and wrong ways to use CUDA or HIP with MPI, on two ranks: `gpu_faults [right] [managed] CASE...`.
// With `right`, each case makes the wait that it otherwise lacks. With `managed`, any MPI can read its arrays.
#include "gpu.h"

constexpr int WIDTH = 64, ROWS = 8, COUNT = WIDTH * ROWS, BYTES = COUNT * sizeof(float);

static bool is_managed;
static float received[COUNT];

// Each block has one row.
__global__ void relax(float* next, const float* now, int first_row) {
    int i = (first_row + blockIdx.x) * WIDTH + threadIdx.x;
    next[i] = now[i] + 1; // relax
}

__global__ void add_up(float* sum) {
    *sum += threadIdx.x; // add_up
}

__global__ void insist(int value) {
    assert(value > 0); // insist
}

static float* new_array() {
    float* array;
    if (is_managed) {
        CHECK(GPU(MallocManaged)(&array, BYTES));
    } else {
        CHECK(GPU(Malloc)(&array, BYTES)); // allocation
    }
    CHECK(GPU(Memset)(array, 0, BYTES));
    CHECK(GPU(DeviceSynchronize)());
    return array;
}

static float* new_pinned() {
    float* array;
    CHECK(ALLOCATE_PINNED(&array, BYTES));
    return (float*)memset(array, 0, BYTES);
}

static void whole() {
    float *next = new_array(), *now = new_array();
    relax<<<ROWS, WIDTH>>>(next, now, 0); // whole
    // The kernel only reads this one.
    EXCHANGE(now, received, COUNT);
    if (is_right) CHECK(GPU(DeviceSynchronize)());
    EXCHANGE(next, received, COUNT); // whole: MPI
}

static void staged() {
    float *array = new_array(), *pinned = new_pinned();
    GPU(Event_t) first_half;
    CHECK(GPU(EventCreate)(&first_half));
    CHECK(GPU(MemcpyAsync)(pinned, array, BYTES / 2, GPU(MemcpyDeviceToHost), stream));
    CHECK(GPU(EventRecord)(first_half, stream));
    CHECK(GPU(MemcpyAsync)(pinned + COUNT / 2, array + COUNT / 2, BYTES / 2, GPU(MemcpyDeviceToHost), stream)); // staged
    CHECK(GPU(EventSynchronize)(first_half));
    EXCHANGE(pinned, received, COUNT / 2);
    while (is_right && GPU(StreamQuery)(stream) == GPU(ErrorNotReady)) continue;
    EXCHANGE(pinned + COUNT / 2, received, COUNT / 2); // staged: MPI
}

// The default stream waits for a blocking stream, and not for a non-blocking one.
static void default_stream() {
    float *next = new_array(), *now = new_array();
    GPU(Stream_t) own = new_stream(is_right ? GPU(StreamDefault) : GPU(StreamNonBlocking));
    relax<<<ROWS, WIDTH, 0, own>>>(next, now, 0); // default-stream
    CHECK(GPU(StreamSynchronize)(0));
    EXCHANGE(next, received, COUNT); // default-stream: MPI
}

static void other_stream() {
    float *next = new_array(), *now = new_array();
    // An idle stream does not wait for the default stream, even if it is a blocking one.
    GPU(Stream_t) second = new_stream(GPU(StreamDefault));
    GPU(Event_t) done;
    CHECK(GPU(EventCreate)(&done));
    relax<<<ROWS, WIDTH>>>(next, now, 0); // other-stream
    CHECK(GPU(EventRecord)(done, 0));
    if (is_right) CHECK(GPU(StreamWaitEvent)(second, done, 0));
    CHECK(GPU(StreamSynchronize)(second));
    EXCHANGE(next, received, COUNT); // other-stream: MPI
}

// The boundary row is exchanged while the interior's kernel is still at work on the same array.
static void overlap() {
    float *next = new_array(), *now = new_array();
    GPU(Stream_t) edge = new_stream(GPU(StreamNonBlocking));
    for (int step = 0; step < 4; step++) {
        relax<<<1, WIDTH, 0, edge>>>(next, now, 1); // overlap
        relax<<<ROWS - 2, WIDTH, 0, stream>>>(next, now, 2);
        if (is_right) CHECK(GPU(StreamSynchronize)(edge));
        EXCHANGE(next + WIDTH, next, WIDTH); // overlap: MPI
        CHECK(GPU(DeviceSynchronize)());
        std::swap(next, now);
    }
}

static void in_flight() {
    float *array = new_array(), *pinned = new_pinned();
    MPI_Request request;
    MPI_Irecv(pinned, COUNT, MPI_FLOAT, other, 0, MPI_COMM_WORLD, &request); // in-flight: MPI
    MPI_Send(received, COUNT, MPI_FLOAT, other, 0, MPI_COMM_WORLD);
    if (is_right) MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(GPU(MemcpyAsync)(array, pinned, BYTES, GPU(MemcpyHostToDevice), stream)); // in-flight
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

// The cases from here on end the job. The first is right if the MPI is GPU-aware.

static void device_pointer() {
    float* array = new_array();
    MPI_Request request;
    if (other == 1) {
        MPI_Send(received, COUNT, MPI_FLOAT, other, 0, MPI_COMM_WORLD);
    } else {
        MPI_Irecv(array, COUNT, MPI_FLOAT, other, 0, MPI_COMM_WORLD, &request); // device-pointer
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

static void dereference() {
    float* array = new_array();
    if (other == 0) printf("%f\n", array[3]); // dereference
}

static void illegal_address() {
    float *next = new_array(), *now = new_array();
    relax<<<ROWS, WIDTH>>>(next, now, 0);
    CHECK(GPU(DeviceSynchronize)());
    relax<<<ROWS, WIDTH>>>(other == 0 ? nullptr : next, now, 0); // illegal-address
    CHECK(GPU(DeviceSynchronize)()); // illegal-address: wait
}

static void race() { add_up<<<1, WIDTH>>>(new_array()); }

static void assertion() { insist<<<1, 1>>>(other); }

static const Case cases[] = {
    {"managed", [] { is_managed = true; }},
    {"whole", whole},
    {"staged", staged},
    {"default-stream", default_stream},
    {"other-stream", other_stream},
    {"overlap", overlap},
    {"in-flight", in_flight},
    {"device-pointer", device_pointer},
    {"dereference", dereference},
    {"illegal-address", illegal_address},
    {"race", race},
    {"assertion", assertion},
};

int main(int argc, char** argv) { run_cases(argc, argv, cases); }
