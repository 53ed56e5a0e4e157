// Kernels that are templates of a type, a number and a function object.
struct Square {
    template <class T> __device__ T operator()(T x) const { return x * x; }
};
template <int Offset, class T, class Function> __global__ void apply(T* values, Function function) {
    values[threadIdx.x] = function(values[threadIdx.x]) + Offset;
}

void run() {
    short* shorts = counting<short>(5);
    double* doubles = counting<double>(5);
    apply<1><<<1, 5>>>(shorts, Square());
    apply<-7><<<1, 5>>>(doubles, Square());
    print("shorts", shorts, 5);
    print("doubles", doubles, 5);
}
