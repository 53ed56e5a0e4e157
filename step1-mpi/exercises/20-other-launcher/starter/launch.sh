ranks=$1
mpi-b/mpirun -n "$ranks" ./hello
