// One solve, as in src/solver.rs: a short run that is checked against the CPU, and then the timed run.
#pragma once
#include <set>

#include "problem.h"

constexpr int STEPS_ON_CPU = 10;

#ifdef HIP_VERSION
using DeviceProperties = hipDeviceProp_t;
#else
using DeviceProperties = cudaDeviceProp;
#endif

// Such as "2 ranks share CUDA GPU 0 (NVIDIA H200)". A host and a bus id identify a GPU. It is a collective.
inline std::string describe_devices(const Rank& me, const std::string& device, const char* bus_id) {
    constexpr int LENGTH = MPI_MAX_PROCESSOR_NAME + 32;
    char mine[LENGTH] = "";
    std::snprintf(mine, LENGTH, "%s %s", me.host, bus_id);
    std::vector<char> all(me.size * LENGTH);
    MPI_Allgather(mine, LENGTH, MPI_CHAR, all.data(), LENGTH, MPI_CHAR, MPI_COMM_WORLD);
    std::set<std::string> gpus;
    for (int rank = 0; rank < me.size; rank++) gpus.insert(&all[rank * LENGTH]);

    std::string ranks = std::to_string(me.size) + " ranks";
    if (me.size == 1) return "1 rank on " + device;
    if (gpus.size() == 1) return ranks + " share " + device;
    if ((int)gpus.size() == me.size) return ranks + " have a device each, such as " + device;
    return ranks + " share " + std::to_string(gpus.size()) + " devices, such as " + device;
}

// The seconds from when all ranks start `work` until the last has finished it.
template <typename Work> double timed(Work work) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    work();
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Wtime() - start;
}

// `step` queues one Jacobi step on the slab.
template <typename Slab, typename Step> void solve(const Rank& me, const Options& options, Slab& slab, Step step) {
    const int steps = options.steps, copies = std::min(steps, 50);
    auto take_steps = [&](int count) {
        for (int i = 0; i < count; i++) step();
        return slab.take_residuals();
    };
    slab.reset();
    check_against_cpu(slab, take_steps(std::min(steps, STEPS_ON_CPU)));
    double limit = DBL_MAX;
    for (int i = 0; i < 3; i++) limit = std::min(limit, timed([&] { slab.copy(copies); }) / copies * steps);

    slab.reset();
    double seconds = timed([&] {
        for (long done = 0; done < steps;) {
            std::vector<double> squares = take_steps(std::min<long>(options.wait_every, steps - done));
            MPI_Allreduce(MPI_IN_PLACE, squares.data(), squares.size(), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
            for (double sum : squares) {
                done++;
                if (me.rank != 0 || done * 5 / steps == (done - 1) * 5 / steps) continue;
                std::fprintf(stderr, "Step %ld of %d: residual %.3e\n", done, steps, std::sqrt(sum));
            }
        }
    });
    float error = check_against_analytic(slab, steps);

    if (me.rank != 0) return;
    double gigabytes = 2.0 * slab.nx * slab.ny * sizeof(float) * steps / 1e9;
    std::printf("Verified: %d x %d points after %d step(s) on %d rank(s)\n", slab.nx, slab.ny, steps, me.size);
    std::printf("  the first %d equal the CPU's, bit for bit\n", std::min(steps, STEPS_ON_CPU));
    std::printf("  the last is within %.1e of the analytic solution\n", error);
    std::printf("Time: %.4f s, %.1f GB/s\n", seconds, gigabytes / seconds);
    std::printf("Limit: %.4f s, %.1f GB/s, to copy the mesh as often; the solver takes %.2f times that\n", limit,
                gigabytes / limit, seconds / limit);
}
