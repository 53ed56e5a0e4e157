// Step 3 in HIP: each rank fills a device buffer with ones, and MPI sums the buffers.
#include <hip/hip_runtime.h>
#include <mpi.h>

#include "path.h"

// The kernel that the Rust step launches.
#include "../kernels/fill.cu"

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    Rank me = locate_rank();
    Path path = chosen_path(argc, argv);

    int visible;
    CHECK(hipGetDeviceCount(&visible));
    CHECK(hipSetDevice(me.local_rank % visible));

    const int count = 1000, bytes = count * sizeof(float);
    float *ones, *sums;
    CHECK(hipMalloc(&ones, bytes));
    CHECK(hipMalloc(&sums, bytes));
    std::printf("Hello from rank %d of %d on %s\n", me.rank, me.size, me.host);

    if (path != Path::None) {
        fill<<<(count + 255) / 256, 256>>>(ones, count, me.rank);
        CHECK(hipGetLastError());
        CHECK(hipDeviceSynchronize());  // or MPI may read before the kernel writes

        std::vector<float> on_host(count);
        if (path == Path::GpuAware) {
            MPI_Allreduce(ones, sums, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
        } else {
            CHECK(hipMemcpy(on_host.data(), ones, bytes, hipMemcpyDeviceToHost));
            MPI_Allreduce(MPI_IN_PLACE, on_host.data(), count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
            CHECK(hipMemcpy(sums, on_host.data(), bytes, hipMemcpyHostToDevice));
        }
        CHECK(hipMemcpy(on_host.data(), sums, bytes, hipMemcpyDeviceToHost));
        verify(on_host, me, path);
    }
    CHECK(hipFree(ones));
    CHECK(hipFree(sums));
    MPI_Finalize();
}
