// Step 1 in C++: every rank greets.
#include <mpi.h>

#include <cstdio>

#include "rank.h"

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    Rank me = locate_rank();
    std::printf("Hello from rank %d of %d on %s\n", me.rank, me.size, me.host);
    MPI_Finalize();
}
