// One time step, with a thread for each cell. The last block may have threads to spare.
// CUDA and HIP both compile this file. `extern "C"` keeps the name that the host looks up.
extern "C" __global__ void diffuse(const float* u, float* next, int cells, float rate) {
    size_t i = 1 + (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= cells) next[i] = u[i] + rate * (u[i - 1] - 2 * u[i] + u[i + 1]);
}
