// A shared variable is read again after each barrier, in a block of the largest size.
__global__ void relay(int* out) {
    __shared__ int token;
    int total = 0;
    for (int turn = 0; turn < 5; turn++) {
        if (threadIdx.x == turn * 250) token = turn + 1;
        __syncthreads();
        total = total * 10 + token;
        __syncthreads();
    }
    out[threadIdx.x] = total;
}

void run() {
    int* out = zeros<int>(1024);
    relay<<<1, 1024>>>(out);
    print("first", out, 2);
    print("last", out + 1022, 2);
}
