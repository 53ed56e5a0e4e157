// The way that the values take to MPI, and the check of what came back.
#pragma once
#include <string>
#include <vector>

#include "../../step1-mpi/cpp/rank.h"
#include "../../step2-gpu/cpp/check.h"

enum class Path { None, Staged, GpuAware };

inline Path chosen_path(int argc, char** argv) {
    if (argc == 1) return Path::None;
    if (argc == 2 && argv[1] == std::string("--staged")) return Path::Staged;
    if (argc == 2 && argv[1] == std::string("--gpu-aware")) return Path::GpuAware;
    fail("usage: %s [--staged | --gpu-aware]", argv[0]);
}

inline void verify(const std::vector<float>& sums, const Rank& me, Path path) {
    const char* name = path == Path::Staged ? "staged" : "gpu-aware";
    for (float sum : sums) {
        if (sum != me.size) fail("rank %d: a value is %g, not %d (%s)", me.rank, sum, me.size, name);
    }
    std::printf("Rank %d: verified %zu values, each %g (%s)\n", me.rank, sums.size(), sums[0], name);
}
