// The barriers that also count.
__global__ void vote(int* out) {
    int results[] = {__syncthreads_count(threadIdx.x % 3 == 0), !!__syncthreads_and(threadIdx.x < 100), !!__syncthreads_and(threadIdx.x < 99),
                     !!__syncthreads_or(threadIdx.x == 77), !!__syncthreads_or(0)};
    if (threadIdx.x < 5) out[threadIdx.x] = results[threadIdx.x];
}

void run() {
    int* out = zeros<int>(5);
    vote<<<1, 100>>>(out);
    print("count, and, and, or, or", out, 5);
}
