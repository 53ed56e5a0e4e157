// MPI on device memory, on two ranks: cray_mpi [too-long|freed]
#include <mpi.h>

#include <string>

#include "checks.h"

const MPI_Comm WORLD = MPI_COMM_WORLD;
int rank, other;

void point_to_point() {
    // So long a message is read straight from the sender's memory.
    const int count = 1 << 18;
    Array<> own(Ints(count, rank)), received(Ints(count, -1));
    OK(rank == 0 ? MPI_Send(own, count, MPI_INT, 1, 0, WORLD) : MPI_Recv(received, count, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE));
    CHECK(received.read() == Ints(count, rank == 1 ? 0 : -1));
    OK(MPI_Sendrecv(own, count, MPI_INT, other, 0, received, count, MPI_INT, other, 0, WORLD, MPI_STATUS_IGNORE));
    CHECK(received.read() == Ints(count, other));
    OK(MPI_Send(own + count, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD));

    // Both columns of a 3 x 3 grid are halos, and the second gets a message that is too short.
    MPI_Datatype column;
    OK(MPI_Type_vector(3, 1, 3, MPI_INT, &column) || MPI_Type_commit(&column));
    Array<> grid({-1, rank, -1, -1, 10 + rank, -1, -1, 20 + rank, -1});
    Ints before = grid.read();
    MPI_Request requests[4];
    OK(MPI_Irecv(grid, 1, column, other, 1, WORLD, &requests[0]) || MPI_Irecv(grid + 2, 1, column, other, 2, WORLD, &requests[1]));
    OK(MPI_Isend(grid + 1, 1, column, other, 1, WORLD, &requests[2]) || MPI_Isend(own, 2, MPI_INT, other, 2, WORLD, &requests[3]));
    OK(MPI_Type_free(&column) || MPI_Barrier(WORLD));
    CHECK(grid.read() == before);
    MPI_Status status;
    int is_done = 0, length;
    while (!is_done) OK(MPI_Test(&requests[1], &is_done, &status));
    OK(MPI_Get_count(&status, MPI_INT, &length) || MPI_Waitall(4, requests, MPI_STATUSES_IGNORE));
    CHECK(length == 2 && grid.read() == Ints{other, rank, other, 10 + other, 10 + rank, other, 20 + other, 20 + rank, -1});
}

void collectives() {
    Array<> own({10 * rank + 1, 10 * rank + 2}), result({0, 0});
    OK(MPI_Allreduce(own, result, 2, MPI_INT, MPI_SUM, WORLD));
    CHECK(result.read() == Ints{12, 14});
    MPI_Request request;
    OK(MPI_Iallreduce(MPI_IN_PLACE, result, 2, MPI_INT, MPI_SUM, WORLD, &request) || MPI_Wait(&request, MPI_STATUS_IGNORE));
    CHECK(result.read() == Ints{24, 28});
    OK(MPI_Gather(own, 1, MPI_INT, result, rank ? 999 : 1, MPI_INT, 0, WORLD) || MPI_Bcast(result, 2, MPI_INT, 0, WORLD));
    CHECK(result.read() == Ints{1, 11});
    int ones[] = {1, 1}, forwards[] = {0, 1}, backwards[] = {1, 0};
    OK(MPI_Alltoallv(own, ones, forwards, MPI_INT, result, ones, backwards, MPI_INT, WORLD));
    CHECK(result.read() == Ints{11 + rank, 1 + rank});
    OK(MPI_Reduce_scatter_block(own, result, 1, MPI_INT, MPI_MAX, WORLD));
    CHECK(result.read()[0] == 11 + rank);

    MPI_Win window;
    OK(MPI_Win_create(result, 8, 4, MPI_INFO_NULL, WORLD, &window) || MPI_Win_fence(0, window));
    OK(MPI_Put(own, 2, MPI_INT, other, 0, 2, MPI_INT, window) || MPI_Win_fence(0, window) || MPI_Win_free(&window));
    CHECK(result.read() == Ints{10 * other + 1, 10 * other + 2});
}

// MPI knows nothing of streams, so it sums the old values. A rank alone cannot be kept waiting.
void no_wait_for_queued_work() {
    Array<> value({7});
    int sum;
    OK(hipMemsetAsync(value, 0, sizeof(int)) || MPI_Allreduce(value, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_SELF));
    CHECK(sum == 7 && value.read() == Ints{0});
}

int main(int argc, char** argv) {
    OK(MPI_Init(&argc, &argv) || MPI_Comm_rank(WORLD, &rank) || hipSetDevice(rank));
    other = 1 - rank;
    if (argc > 1) {
        Array<> value({1});
        bool is_freed = std::string(argv[1]) == "freed";
        if (is_freed) OK(hipFree(value));
        MPI_Bcast(value, is_freed ? 1 : sizeof(int), MPI_INT, 0, WORLD);
    }
    point_to_point();
    collectives();
    no_wait_for_queued_work();
    CHECK(MPIX_Query_hip_support() == 1 && MPIX_Query_cuda_support() == 0);
    if (rank == 0) puts("right");
    return MPI_Finalize();
}
