mpi-a/mpirun -n 4 ./hello
