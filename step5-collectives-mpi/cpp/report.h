// What a rank says of its GPU, and the check of its sum.
#pragma once
#include <cmath>
#include <string>

#include "../../step1-mpi/cpp/rank.h"
#include "../../step2-gpu/cpp/check.h"

inline void report_binding(const Rank& me, int device, const char* bus_id) {
    std::string variables;
    for (std::string name : {"CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"}) {
        const char* value = std::getenv(name.c_str());
        variables += (value ? name + "=" + value : name + " unset") + ", ";
    }
    std::printf("Rank %d: host %s, local rank %d, %susing GPU %d, PCI bus id %s\n", me.rank, me.host,
                me.local_rank, variables.c_str(), device, bus_id);
    std::fflush(stdout);  // so that it shows even if the ranks hang next
}

inline void verify(const Rank& me, float sum) {
    double expected = 10.0 * me.size * (me.size + 1) / 2;
    // Past some 2,500 ranks the sum outgrows the digits of a float.
    bool right = std::fabs(sum - expected) <= expected * 1e-5;
    if (!right) fail("rank %d: the allreduce gave %g, not %g", me.rank, sum, expected);
    std::printf("Rank %d: allreduce result %.0f\n", me.rank, sum);
}
