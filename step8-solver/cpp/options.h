// The command line, and whether the MPI can read a GPU's memory.
#pragma once
#include <dlfcn.h>
#include <getopt.h>
#include <unistd.h>

#include <climits>
#include <cstring>
#include <string>

#include "../../step1-mpi/cpp/rank.h"
#include "../../step2-gpu/cpp/check.h"

constexpr char USAGE[] = R"(Usage: heat [OPTIONS]

  --nx N           The mesh's columns [default: 256]
  --ny N           The mesh's rows, which are split over the ranks [default: 256]
  --steps N        How many Jacobi steps to take [default: 300]
  --exchange NAME  How halos travel: staged, gpu-aware, overlap or nccl [default: staged; one rank copies its own]
  --wait-every N   How many steps are queued before the host waits for their residuals [default: 100]
  --share-gpu      Let several ranks use one GPU, by making NCCL treat each rank as a separate host
  -h, --help       Print this help
)";

struct Options {
    int nx = 256, ny = 256, steps = 300, wait_every = 100;
    std::string exchange;  // empty if none was named
    bool share_gpu = false, help = false;
    std::string mistake;  // empty if the command line is right
};

// It runs before MPI_Init, so it only notes a mistake, which one rank reports later.
// A mistake's details get a line of their own, because tools blame NCCL for an `error:` line that names it.
inline Options parse_options(int argc, char** argv) {
    const option flags[] = {
        {"nx", required_argument, nullptr, 'x'},         {"ny", required_argument, nullptr, 'y'},
        {"steps", required_argument, nullptr, 's'},      {"exchange", required_argument, nullptr, 'e'},
        {"wait-every", required_argument, nullptr, 'w'}, {"share-gpu", no_argument, nullptr, 'g'},
        {"help", no_argument, nullptr, 'h'},             {},
    };
    Options options;
    while (optind < argc && options.mistake.empty()) {
        std::string argument = argv[optind];
        // With "+", getopt_long keeps the arguments in order. With ":", it returns ':' for a missing value.
        int flag = getopt_long(argc, argv, "+:h", flags, nullptr);
        std::string value = optarg ? optarg : "";
        auto refuse = [&](const std::string& name, const std::string& takes) {
            if (value.empty()) options.mistake = "missing value for " + name + "\n  it takes " + takes;
            else options.mistake = "bad value for " + name + "\n  it takes " + takes + ", and got `" + value + "`";
        };
        auto count = [&](const std::string& name, long most) {
            char* rest;
            long number = std::strtol(value.c_str(), &rest, 10);
            if (*rest || number < 1 || number > most) refuse(name, "an integer from 1 to " + std::to_string(most));
            return number;
        };
        switch (flag == ':' ? optopt : flag) {
        case 'x': options.nx = count("--nx", 1000000); break;
        case 'y': options.ny = count("--ny", 1000000); break;
        case 's': options.steps = count("--steps", INT_MAX); break;
        case 'w': options.wait_every = count("--wait-every", 100000); break;
        case 'e':
            options.exchange = value;
            if (value != "staged" && value != "gpu-aware" && value != "overlap" && value != "nccl") {
                refuse("--exchange", "staged, gpu-aware, overlap or nccl");
            }
            break;
        case 'g': options.share_gpu = true; break;
        case 'h': options.help = true; break;
        default: options.mistake = "unexpected argument\n  the solver cannot use `" + argument + "`";
        }
    }
    return options;
}

// Makes NCCL treat each process as a separate host, so that it lets several use one GPU.
// Call it before MPI_Init, because setenv is not safe once MPI has started its threads.
inline void allow_shared_gpu() {
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    setenv("NCCL_HOSTID", (host + ("-" + std::to_string(getpid()))).c_str(), 1);
}

// The exit statuses, beside the 1 of a call or a check that fails.
enum Status { WRONG_USAGE = 2, CANNOT_RUN_HERE = 3 };

// Ends every rank if any has `failed`. Only the first of those prints, as printf does. It is a collective.
inline void stop_if(bool failed, const Rank& me, Status status, const char* format, ...) {
    int first = failed ? me.rank : me.size;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first == me.size) return;
    va_list values;
    va_start(values, format);
    if (first == me.rank) std::vfprintf(stderr, ("error: " + std::string(format) + "\n").c_str(), values);
    va_end(values);
    MPI_Finalize();
    std::exit(status);
}

// Returns only if there is a mesh to solve. It is a collective.
inline void check_options(const Rank& me, const Options& options) {
    if (options.help) {
        if (me.rank == 0) std::fputs(USAGE, stdout);
        MPI_Finalize();
        std::exit(0);
    }
    stop_if(!options.mistake.empty(), me, WRONG_USAGE, "%s\n  fix: see --help", options.mistake.c_str());
    stop_if(me.size > options.ny, me, WRONG_USAGE,
            "%d ranks cannot share %d row(s), as each rank needs one\n  fix: fewer ranks, or a larger --ny",
            me.size, options.ny);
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
