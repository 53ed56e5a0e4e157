// Each operator, between two ranks.
void run() {
    on_two_ranks([](int rank, ncclComm_t communicator) {
        int *in = counting<int>(3, rank ? 4 : -1), *out = zeros<int>(3);
        for (ncclRedOp_t operation : {ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg}) {
            CHECK(ncclAllReduce(in, out, 3, ncclInt, operation, communicator, 0));
            if (rank == 0) print("ints", out, 3);
        }
        double* in_place = counting<double>(3, rank);
        CHECK(ncclAllReduce(in_place, in_place, 3, ncclDouble, ncclAvg, communicator, 0));
        if (rank == 0) print("doubles", in_place, 3);
    });
}
