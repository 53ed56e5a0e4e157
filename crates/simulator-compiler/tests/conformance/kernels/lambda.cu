// A lambda carries its captures from the host into a kernel.
template <class Body> __global__ void for_each(Body body) { body(threadIdx.x); }

void run() {
    int *out = zeros<int>(4), step = 3;
    for_each<<<1, 4>>>([=] __device__(int i) { out[i] = i * step; });
    print("out", out, 4);
}
