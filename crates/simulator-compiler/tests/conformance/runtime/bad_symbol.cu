// A copy to a symbol needs a __device__ variable with room for it.
__device__ int small[2];
int on_host;

void run() {
    int values[4] = {};
    SHOW(cudaMemcpyToSymbol(on_host, values, sizeof(int)));
    SHOW(cudaMemcpyToSymbol(small, values, sizeof values));
    SHOW(cudaMemcpyFromSymbol(values, small, sizeof(int), sizeof small));
}
