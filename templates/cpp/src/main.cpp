// The heat equation on a ring, with MPI and an OpenCL device for each rank.
#include <utility>
#include <vector>

#include "device.h"
#include "job.h"
#include "problem.h"

// OpenCL's driver compiles this for its device when the program runs.
static const char* const KERNELS = R"(
// One time step, with a thread for each cell. The last work-group may have threads to spare.
__kernel void diffuse(__global const float* u, __global float* next, int cells, float rate) {
    size_t i = 1 + get_global_id(0);
    if (i <= cells) next[i] = u[i] + rate * (u[i - 1] - 2 * u[i] + u[i + 1]);
}
)";

// MPI cannot read an OpenCL buffer, so the halos pass through host memory.
static void exchange_staged(const Part& part, const Device& device, cl_mem u) {
    float first, last, left_halo, right_halo;
    device.download(&first, u, 1, 1);
    device.download(&last, u, part.cells, 1);
    exchange(&part, &first, &last, &left_halo, &right_halo);
    device.upload(u, 0, &left_halo, 1);
    device.upload(u, part.cells + 1, &right_halo, 1);
}

static bool solve(const Job& job) {
    Part part = part_of(&job);
    Device device(job.local_rank);
    print_part(&job, &part, device.description().c_str());
    cl_kernel diffuse = device.compile(KERNELS, "diffuse");

    std::vector<float> on_host(part.cells + 2);
    initialize(&part, on_host.data());
    cl_mem u = device.allocate(on_host.size());
    cl_mem next = device.allocate(on_host.size());
    device.upload(u, 0, on_host.data(), on_host.size());

    for (int step = 0; step < STEPS; step++) {
        exchange_staged(part, device, u);
        device.launch(diffuse, part.cells, u, next, part.cells, RATE);
        std::swap(u, next);
    }

    device.download(on_host.data(), u, 0, on_host.size());
    clReleaseMemObject(u);
    clReleaseMemObject(next);
    clReleaseKernel(diffuse);
    return verify(&job, &part, on_host.data());
}

int main(int argc, char** argv) {
    Job job = start_job(&argc, &argv);
    if (argc > 1) fail("this program takes no arguments");
    bool correct = solve(job);
    MPI_Finalize();
    return correct ? 0 : 1;
}
