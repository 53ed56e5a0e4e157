// The heat equation on a ring, with MPI and a GPU for each rank.
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "awareness.h"
#include "device.h"
#include "job.h"
#include "problem.h"

// Works with any MPI, because MPI sees only host memory.
static void exchange_staged(const Part& part, float* u) {
    float first, last, left_halo, right_halo;
    device::download(&first, u + 1, 1);
    device::download(&last, u + part.cells, 1);
    exchange(&part, &first, &last, &left_halo, &right_halo);
    device::upload(u, &left_halo, 1);
    device::upload(u + part.cells + 1, &right_halo, 1);
}

// The same MPI calls, on the device's own addresses.
static void exchange_gpu_aware(const Part& part, float* u) {
    device::synchronize();  // MPI does not wait for kernels, and could send a cell before it is written.
    exchange(&part, u + 1, u + part.cells, u, u + part.cells + 1);
}

static bool solve(const Job& job, bool gpu_aware) {
    Part part = part_of(&job);
    print_part(&job, &part, device::select(job.local_rank).c_str());
    if (gpu_aware) require_gpu_aware_mpi();

    const int count = part.cells + 2;
    std::vector<float> on_host(count);
    initialize(&part, on_host.data());
    float* u = device::allocate(count);
    float* next = device::allocate(count);
    device::upload(u, on_host.data(), count);

    for (int step = 0; step < STEPS; step++) {
        if (gpu_aware) {
            exchange_gpu_aware(part, u);
        } else {
            exchange_staged(part, u);
        }
        device::launch_diffuse(u, next, part.cells, RATE);
        std::swap(u, next);
    }

    device::download(on_host.data(), u, count);
    device::release(u);
    device::release(next);
    return verify(&job, &part, on_host.data());
}

int main(int argc, char** argv) {
    Job job = start_job(&argc, &argv);
    bool gpu_aware = argc == 2 && argv[1] == std::string("--gpu-aware");
    if (argc > 1 && !gpu_aware) fail("this program takes only --gpu-aware");
    try {
        bool correct = solve(job, gpu_aware);
        MPI_Finalize();
        return correct ? 0 : 1;
    } catch (const std::exception& error) {
        fail(error.what());
    }
}
