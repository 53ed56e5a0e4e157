// Runs the kernel that its argument names, and prints the error code.
// The comment `// NAME` marks the line that the simulator must report for that kernel.
#include <string>

__device__ int table[8];

__global__ void past_the_end(int* data) {
    data[blockIdx.x * blockDim.x + threadIdx.x + 1] = 1;  // past_the_end
}

__device__ int load(const int* data, int i) {
    return data[i];  // in_a_callee
}
__global__ void in_a_callee(int* data) { data[threadIdx.x] = load(data + 64, (int)threadIdx.x - 65); }

__global__ void after_free(int* data) {
    atomicAdd(data, 1);  // after_free
}

__global__ void host_memory(int* data) {
    data[threadIdx.x] = 1;  // host_memory
}

__global__ void before_shared(int* data) {
    __shared__ int tile[64];
    tile[threadIdx.x] = 1;
    __syncthreads();
    data[threadIdx.x] = tile[(int)threadIdx.x - 1];  // before_shared
}

__global__ void no_dynamic_shared(int* data) {
    extern __shared__ int dynamic[];
    dynamic[threadIdx.x] = data[0];  // no_dynamic_shared
}

__global__ void past_a_variable(int*) {
    table[threadIdx.x] = 1;  // past_a_variable
}

__global__ void past_a_local(int* data) {
    int counts[4] = {};
    counts[threadIdx.x]++;  // past_a_local
    data[threadIdx.x] = counts[data[threadIdx.x]];
}

__global__ void misaligned(int* data) {
    *(double*)(data + 1) = 1;  // misaligned
}

__global__ void two_barriers(int* data) {
    if (threadIdx.x < 32) {
        __syncthreads();
    } else {
        __syncthreads();  // two_barriers
    }
}

__global__ void missed_barrier(int* data) {
    if (threadIdx.x >= 40) return;
    __syncthreads();  // missed_barrier
}

__global__ void missed_shuffle(int* data) {
    if (threadIdx.x % 32 < 16) data[threadIdx.x] = __shfl_down_sync(~0u, 1, 1);  // missed_shuffle
    __syncthreads();
}

__global__ void read_after_write(int* data) {
    __shared__ int tile[64];
    tile[threadIdx.x] = 1;
    data[threadIdx.x] = tile[threadIdx.x / 2];  // read_after_write
}

__global__ void write_after_read(int* data) {
    __shared__ int tile[64];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    tile[threadIdx.x] += tile[(threadIdx.x + 1) % 64];  // write_after_read
}

__global__ void lost_update(int* data) {
    *data += 1;  // lost_update
}

__global__ void waits_for_a_later_block(int* data) {
    if (blockIdx.x == 1) atomicExch(data, 1);
    while (*(volatile int*)data == 0) {}  // waits_for_a_later_block
}

__global__ void divides_by_zero(int* data) {
    data[threadIdx.x + 64 * blockIdx.x] = 7 / threadIdx.x;  // divides_by_zero
}

__device__ const int primes[] = {2, 3, 5};
__global__ void writes_a_constant(int* data) {
    const_cast<volatile int*>(primes)[data[0]] = 1;  // writes_a_constant
}

// The rest are right, and must get no report.

__global__ void one_flag(int* data) {
    __shared__ int found;
    found = 1;
    *data = 1;
    __syncthreads();
    assert(found == 1);
}

__global__ void neighbouring_bytes(int* data) {
    __shared__ char bytes[64];
    bytes[threadIdx.x] = threadIdx.x;
    ((char*)data)[threadIdx.x + 64 * blockIdx.x] = 1;
    __syncwarp();
    assert(bytes[threadIdx.x ^ 1] == (threadIdx.x ^ 1));
}

__global__ void lockstep_sum(int*) {
    __shared__ volatile int sums[64];
    int lane = threadIdx.x;
    sums[lane] = 1;
    __syncthreads();
    if (lane >= 32) return;
    for (int stride = 32; stride > 0; stride /= 2) sums[lane] += sums[lane + stride];
    assert(lane != 0 || sums[0] == 64);
}

__global__ void under_a_lock(int* data) {
    while (atomicCAS(data, 0, 1) != 0) {}
    int before = data[1]++;
    __threadfence();
    atomicExch(data, 0);
    assert(before < 128);
}

// The optimiser must not keep `value` in a register across the barriers.
__global__ void changes_between_barriers(int*) {
    __shared__ int value;
    for (int turn = 0; turn < 3; turn++) {
        if (threadIdx.x == turn) value = 10 * turn;
        __syncthreads();
        assert(value == 10 * turn);
        __syncthreads();
    }
}

int main(int, char** argv) {
    std::string name = argv[1];
    int *data, on_host[128];
    cudaMalloc(&data, sizeof on_host);
    cudaMemset(data, 0, sizeof on_host);
    if (name == "after_free") cudaFree(data);
    if (name == "host_memory") data = on_host;

#define RUN(kernel) if (name == #kernel) kernel<<<2, 64>>>(data), printf("%d\n", cudaDeviceSynchronize());
    RUN(past_the_end) RUN(in_a_callee) RUN(after_free) RUN(host_memory) RUN(before_shared)
    RUN(no_dynamic_shared) RUN(past_a_variable) RUN(past_a_local) RUN(misaligned) RUN(two_barriers)
    RUN(missed_barrier) RUN(missed_shuffle) RUN(read_after_write) RUN(write_after_read) RUN(lost_update)
    RUN(waits_for_a_later_block) RUN(divides_by_zero) RUN(writes_a_constant)
    RUN(one_flag) RUN(neighbouring_bytes) RUN(lockstep_sum) RUN(under_a_lock) RUN(changes_between_barriers)
}
