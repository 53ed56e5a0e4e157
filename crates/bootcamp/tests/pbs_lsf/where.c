// Each rank prints its host and its thread count, and exits with the status in argv[1].
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, size, length;
  char host[MPI_MAX_PROCESSOR_NAME];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Get_processor_name(host, &length);
  const char *threads = getenv("OMP_NUM_THREADS");
  printf("rank %d of %d on %s, threads %s\n", rank, size, host, threads ? threads : "unset");
  MPI_Finalize();
  return argc > 1 ? atoi(argv[1]) : 0;
}
