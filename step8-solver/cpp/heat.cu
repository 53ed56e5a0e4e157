// Step 8 in CUDA: the heat equation, on a mesh whose rows are split over the ranks.
#include <cuda_runtime.h>
#include <mpi.h>
#include <nccl.h>

#include <memory>

#include "run.h"

// The kernel that the Rust step launches.
#include "../kernels/jacobi.cu"

// One rank's rows. In both buffers, rows 1 to `height` are its own, and the rows around them are halos.
struct Slab {
    int nx, ny, top, height, pitch, above, below, slots, slot = 0;
    bool upwards = false;
    float *old, *next, *residuals;
    cudaStream_t stream;

    Slab(const Rank& me, const Options& options)
        : nx(options.nx), ny(options.ny), top((long)me.rank * ny / me.size),
          height((me.rank + 1L) * ny / me.size - top), pitch((nx + 32) / 32 * 32),
          above((me.rank + me.size - 1) % me.size), below((me.rank + 1) % me.size),
          slots(std::max(options.wait_every, STEPS_ON_CPU)) {
        for (float** buffer : {&old, &next}) {
            cudaError_t code = cudaMalloc(buffer, bytes(height + 2));
            stop_if(code != cudaSuccess, me, CANNOT_RUN_HERE,
                    "a mesh of %d x %d does not fit on rank %d's GPU, where it needs %.1f GB: %s\n"
                    "  fix: lower --nx or --ny, or split the mesh over more GPUs",
                    nx, ny, me.rank, 2 * bytes(height + 2) / 1e9, cudaGetErrorString(code));
        }
        CHECK(cudaMalloc(&residuals, slots * sizeof(float)));
        CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    }

    size_t bytes(int rows) const { return (size_t)rows * pitch * sizeof(float); }
    size_t row_bytes() const { return nx * sizeof(float); }
    float* top_halo() const { return next; }
    float* first_row() const { return next + pitch; }
    float* last_row() const { return next + (size_t)height * pitch; }
    float* bottom_halo() const { return last_row() + pitch; }
    dim3 grid(int rows) const { return dim3((nx - 1) / (4 * BLOCK_X) + 1, (rows - 1) / (ROWS * BLOCK_Y) + 1); }
    size_t blocks() const { return (size_t)grid(height).x * grid(height).y; }

    void reset() {
        Analytic start(0, nx, ny);
        for (int row = 0; row < height + 2; row++) {
            Row values = start.row(top + row - 1);
            values.resize(pitch);
            CHECK(cudaMemcpy(old + (size_t)row * pitch, values.data(), bytes(1), cudaMemcpyHostToDevice));
        }
        CHECK(cudaMemset(next, 0, bytes(height + 2)));
        CHECK(cudaMemset(residuals, 0, slots * sizeof(float)));
        CHECK(cudaDeviceSynchronize());
    }

    // Queues the kernel that computes the rows from `first` up to `end`.
    void update(cudaStream_t on, int first, int end) {
        if (first >= end) return;
        dim3 block(BLOCK_X, BLOCK_Y);
        jacobi<<<grid(end - first), block, 0, on>>>(old, next, nx, pitch, first, end, upwards, residuals, slot);
        CHECK(cudaGetLastError());
    }

    void end_step() {
        std::swap(old, next);
        slot++;
        upwards = !upwards;
    }

    std::vector<double> take_residuals() {
        std::vector<float> sums(slot);
        CHECK(cudaStreamSynchronize(stream));
        CHECK(cudaMemcpy(sums.data(), residuals, slot * sizeof(float), cudaMemcpyDeviceToHost));
        CHECK(cudaMemsetAsync(residuals, 0, slots * sizeof(float), stream));
        slot = 0;
        return {sums.begin(), sums.end()};
    }

    void copy(int times) {
        for (int i = 0; i < times; i++) {
            CHECK(cudaMemcpyAsync(next, old, height * row_bytes(), cudaMemcpyDeviceToDevice, stream));
        }
        CHECK(cudaStreamSynchronize(stream));
    }

    Row download_row(int y) const {
        Row row(nx);
        CHECK(cudaMemcpy(row.data(), old + (size_t)(y - top + 1) * pitch, row_bytes(), cudaMemcpyDeviceToHost));
        return row;
    }
};

// Fills the halos of the next temperatures, after the work on `stream`.
struct Exchange {
    virtual void exchange(Slab& slab, cudaStream_t stream) = 0;
    virtual const char* describe() const = 0;
    virtual ~Exchange() = default;
};

// Rung 1: one GPU is its own neighbour.
struct OneGpu : Exchange {
    void exchange(Slab& slab, cudaStream_t stream) override {
        size_t bytes = slab.row_bytes();
        CHECK(cudaMemcpyAsync(slab.bottom_halo(), slab.first_row(), bytes, cudaMemcpyDeviceToDevice, stream));
        CHECK(cudaMemcpyAsync(slab.top_halo(), slab.last_row(), bytes, cudaMemcpyDeviceToDevice, stream));
    }

    const char* describe() const override { return "copied on the device"; }
};

void pass_row(const float* row, int to, float* halo, int from, int nx) {
    MPI_Sendrecv(row, nx, MPI_FLOAT, to, 0, halo, nx, MPI_FLOAT, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// Rung 2: through pinned host memory.
struct Staged : Exchange {
    float *first_row, *last_row, *top_halo, *bottom_halo;

    explicit Staged(size_t bytes) {
        for (float** row : {&first_row, &last_row, &top_halo, &bottom_halo}) CHECK(cudaMallocHost(row, bytes));
    }

    void exchange(Slab& slab, cudaStream_t stream) override {
        size_t bytes = slab.row_bytes();
        CHECK(cudaMemcpyAsync(first_row, slab.first_row(), bytes, cudaMemcpyDeviceToHost, stream));
        CHECK(cudaMemcpyAsync(last_row, slab.last_row(), bytes, cudaMemcpyDeviceToHost, stream));
        CHECK(cudaStreamSynchronize(stream));
        pass_row(first_row, slab.above, bottom_halo, slab.below, slab.nx);
        pass_row(last_row, slab.below, top_halo, slab.above, slab.nx);
        CHECK(cudaMemcpyAsync(slab.bottom_halo(), bottom_halo, bytes, cudaMemcpyHostToDevice, stream));
        CHECK(cudaMemcpyAsync(slab.top_halo(), top_halo, bytes, cudaMemcpyHostToDevice, stream));
    }

    const char* describe() const override { return "staged through the host"; }
};

// Rung 3: MPI reads and writes the GPU's memory.
struct GpuAware : Exchange {
    void exchange(Slab& slab, cudaStream_t stream) override {
        CHECK(cudaStreamSynchronize(stream));  // or MPI may send a row before the kernel writes it
        pass_row(slab.first_row(), slab.above, slab.bottom_halo(), slab.below, slab.nx);
        pass_row(slab.last_row(), slab.below, slab.top_halo(), slab.above, slab.nx);
    }

    const char* describe() const override { return "sent by GPU-aware MPI"; }
};

// Rung 4: the first and last row travel while the interior is computed.
struct Overlap {
    cudaStream_t edge_stream;
    cudaEvent_t last_step_done, halos_arrived;

    Overlap() {
        int lowest, highest;
        CHECK(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
        CHECK(cudaStreamCreateWithPriority(&edge_stream, cudaStreamNonBlocking, highest));
        CHECK(cudaEventCreateWithFlags(&last_step_done, cudaEventDisableTiming));
        CHECK(cudaEventCreateWithFlags(&halos_arrived, cudaEventDisableTiming));
    }

    void step(Slab& slab, Exchange& halos) {
        CHECK(cudaEventRecord(last_step_done, slab.stream));
        CHECK(cudaStreamWaitEvent(edge_stream, last_step_done, 0));
        slab.update(edge_stream, 1, 2);
        if (slab.height > 1) slab.update(edge_stream, slab.height, slab.height + 1);
        slab.update(slab.stream, 2, slab.height);
        halos.exchange(slab, edge_stream);
        CHECK(cudaEventRecord(halos_arrived, edge_stream));
        CHECK(cudaStreamWaitEvent(slab.stream, halos_arrived, 0));
    }
};

// Rung 5: NCCL queues the messages on the stream, and the host does not wait.
struct Nccl : Exchange {
    ncclComm_t comm;
    float *outgoing, *incoming;  // two rows each

    Nccl(const Rank& me, size_t row_bytes) {
        for (float** rows : {&outgoing, &incoming}) CHECK(cudaMalloc(rows, 2 * row_bytes));
        ncclUniqueId id;
        if (me.rank == 0) CHECK(ncclGetUniqueId(&id));
        MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
        CHECK(ncclCommInitRank(&comm, me.size, id, me.rank));
    }

    ~Nccl() override { CHECK(ncclCommDestroy(comm)); }

    // Messages to the same peer go one after the other, so both rows are packed into one.
    void exchange_with_one(int peer, Slab& slab, cudaStream_t stream) {
        auto copy = [&](float* to, const float* from) {
            CHECK(cudaMemcpyAsync(to, from, slab.row_bytes(), cudaMemcpyDeviceToDevice, stream));
        };
        copy(outgoing, slab.first_row());
        copy(outgoing + slab.nx, slab.last_row());
        CHECK(ncclGroupStart());
        CHECK(ncclSend(outgoing, 2 * slab.nx, ncclFloat, peer, comm, stream));
        CHECK(ncclRecv(incoming, 2 * slab.nx, ncclFloat, peer, comm, stream));
        CHECK(ncclGroupEnd());
        copy(slab.bottom_halo(), incoming);
        copy(slab.top_halo(), incoming + slab.nx);
    }

    void exchange(Slab& slab, cudaStream_t stream) override {
        if (slab.above == slab.below) return exchange_with_one(slab.above, slab, stream);
        CHECK(ncclGroupStart());
        CHECK(ncclSend(slab.first_row(), slab.nx, ncclFloat, slab.above, comm, stream));
        CHECK(ncclRecv(slab.bottom_halo(), slab.nx, ncclFloat, slab.below, comm, stream));
        CHECK(ncclSend(slab.last_row(), slab.nx, ncclFloat, slab.below, comm, stream));
        CHECK(ncclRecv(slab.top_halo(), slab.nx, ncclFloat, slab.above, comm, stream));
        CHECK(ncclGroupEnd());
    }

    const char* describe() const override { return "sent by NCCL"; }
};

std::unique_ptr<Exchange> choose_exchange(const Rank& me, const std::string& name, const Slab& slab) {
    if (name.empty() && me.size == 1) return std::make_unique<OneGpu>();
    if (name == "nccl") return std::make_unique<Nccl>(me, slab.row_bytes());
    if (name == "overlap" && gpu_awareness() == Awareness::Yes) return std::make_unique<GpuAware>();
    if (name == "gpu-aware") {
        stop_if(gpu_awareness() == Awareness::No, me, CANNOT_RUN_HERE,
                "this MPI cannot read GPU memory (mpi-not-gpu-aware)\n"
                "  fix: --exchange staged, or load a GPU-aware MPI and set its switch");
        if (me.rank == 0 && gpu_awareness() == Awareness::Unknown) {
            std::fputs("GPU-aware: unknown (this MPI has no way to ask; a crash below means no)\n", stderr);
        }
        return std::make_unique<GpuAware>();
    }
    return std::make_unique<Staged>(slab.row_bytes());
}

// Gives the ranks of a node its GPUs in turn, and returns a description of what they got.
std::string choose_gpu(const Rank& me) {
    int visible;
    char bus_id[32];
    DeviceProperties properties;
    CHECK(cudaGetDeviceCount(&visible));
    int device = me.local_rank % visible;
    CHECK(cudaSetDevice(device));
    CHECK(cudaDeviceGetPCIBusId(bus_id, sizeof bus_id, device));
    CHECK(cudaGetDeviceProperties(&properties, device));
    return describe_devices(me, "CUDA GPU " + std::to_string(device) + " (" + properties.name + ")", bus_id);
}

int main(int argc, char** argv) {
    Options options = parse_options(argc, argv);
    if (options.share_gpu) allow_shared_gpu();
    MPI_Init(&argc, &argv);
    Rank me = locate_rank();
    check_options(me, options);

    std::string devices = choose_gpu(me);
    Slab slab(me, options);
    auto halos = choose_exchange(me, options.exchange, slab);
    Overlap overlap;
    bool overlaps = options.exchange == "overlap" || options.exchange == "nccl";
    if (me.rank == 0) {
        const char* when = overlaps ? ", while the interior is computed" : "";
        std::printf("Devices: %s\nHalos: %s%s\n", devices.c_str(), halos->describe(), when);
        std::fflush(stdout);  // so that it shows even if the run crashes
    }
    solve(me, options, slab, [&] {
        if (overlaps) {
            overlap.step(slab, *halos);
        } else {
            slab.update(slab.stream, 1, slab.height + 1);
            halos->exchange(slab, slab.stream);
        }
        slab.end_step();
    });
    halos.reset();
    MPI_Finalize();
}
