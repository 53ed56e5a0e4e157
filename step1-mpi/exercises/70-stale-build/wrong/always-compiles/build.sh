mpicc hello.c -o hello
