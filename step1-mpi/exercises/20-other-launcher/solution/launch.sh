ranks=$1
mpi-a/mpirun -n "$ranks" ./hello
