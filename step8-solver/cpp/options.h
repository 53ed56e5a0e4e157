// The command line, and whether the MPI can read a GPU's memory.
#pragma once
#include <dlfcn.h>

#include <cstring>
#include <string>

#include "../../step1-mpi/cpp/rank.h"
#include "../../step2-gpu/cpp/check.h"

struct Options {
    int nx = 256, ny = 256, steps = 300, wait_every = 100;
    std::string exchange;  // empty if none was named
};

// For a mistake that every rank finds. Rank 0 reports it, and its abort ends the others' wait.
inline void leave_to_rank_0(const Rank& me) {
    if (me.rank != 0) MPI_Barrier(MPI_COMM_WORLD);
}

inline Options parse_options(int argc, char** argv, const Rank& me) {
    Options options;
    for (int i = 1; i < argc; i += 2) {
        std::string flag = argv[i], value = i + 1 < argc ? argv[i + 1] : "";
        char* rest;
        long number = std::strtol(value.c_str(), &rest, 10);
        auto is_up_to = [&](long most) { return *rest == 0 && number >= 1 && number <= most; };
        bool is_exchange = value == "staged" || value == "gpu-aware" || value == "overlap" || value == "nccl";
        if (flag == "--nx" && is_up_to(1000000)) options.nx = number;
        else if (flag == "--ny" && is_up_to(1000000)) options.ny = number;
        else if (flag == "--steps" && is_up_to(2147483647)) options.steps = number;
        else if (flag == "--wait-every" && is_up_to(100000)) options.wait_every = number;
        else if (flag == "--exchange" && is_exchange) options.exchange = value;
        else {
            leave_to_rank_0(me);
            fail("cannot use `%s %s`\n  usage: %s [--nx 1..1000000] [--ny 1..1000000] [--steps N] "
                 "[--wait-every 1..100000] [--exchange staged|gpu-aware|overlap|nccl]",
                 flag.c_str(), value.c_str(), argv[0]);
        }
    }
    if (me.size > options.ny) {
        leave_to_rank_0(me);
        fail("%d ranks cannot share %d row(s), as each rank needs one\n  fix: fewer ranks, or a larger --ny",
             me.size, options.ny);
    }
    return options;
}

enum class Awareness { Yes, No, Unknown };

inline Awareness gpu_awareness() {
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(version, &length);
    if (std::strstr(version, "CRAY MPICH")) {
        const char* enabled = std::getenv("MPICH_GPU_SUPPORT_ENABLED");
        return enabled && enabled == std::string("1") ? Awareness::Yes : Awareness::No;
    }
    // On NVIDIA's GPUs, HIP's memory is CUDA's.
#if defined(HIP_VERSION) && !defined(__HIP_PLATFORM_NVIDIA__)
    auto names = {"MPIX_Query_rocm_support", "MPIX_Query_hip_support"};
#else
    auto names = {"MPIX_Query_cuda_support"};
#endif
    for (const char* name : names) {
        // It is looked up at run time, so that the program links with an MPI that lacks it.
        auto query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, name));
        if (query) return query() ? Awareness::Yes : Awareness::No;
    }
    return Awareness::Unknown;
}
