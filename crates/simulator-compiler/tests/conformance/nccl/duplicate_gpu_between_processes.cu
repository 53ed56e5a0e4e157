// Nor can two processes.
void run() {
    in_two_processes([](int rank, ncclUniqueId id) {
        ncclComm_t communicator;
        CHECK(cudaSetDevice(0));
        ncclResult_t result = ncclCommInitRank(&communicator, 2, id, rank);
        if (rank == 0) show("ncclCommInitRank", result);
    });
}
