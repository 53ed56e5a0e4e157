// Uses each OpenMP construct that the simulated nvcc has, and launches a kernel from every thread.
#include <assert.h>
#include <mpi.h>
#include <omp.h>
#include <stdio.h>

__global__ void count(int* launches) { atomicAdd(launches, 1); }

int main() {
    int *launches, ids = 0, once = 0, last = 0, sections = 0;
    long sum = 0, chunked = 0;
    cudaMallocManaged(&launches, sizeof(int));
    *launches = 0;
#pragma omp parallel num_threads(3)
    {
        count<<<1, 1>>>(launches);
#pragma omp critical
        ids += 1 << omp_get_thread_num();
#pragma omp single
        once++;
#pragma omp master
        once++;
#pragma omp barrier
#pragma omp for reduction(+ : sum) lastprivate(last)
        for (int i = 1; i <= 100; i++) sum += last = i;
#pragma omp for schedule(static, 7) reduction(+ : chunked) nowait
        for (size_t i = 1; i <= 100; i++) chunked += i;
#pragma omp sections reduction(+ : sections)
        {
            sections += 1;
#pragma omp section
            sections += 2;
        }
#pragma omp parallel if (once < 0)
        assert(omp_get_num_threads() == 1);
    }
    cudaDeviceSynchronize();
    int started;
    MPI_Initialized(&started);
    printf("%d %d %d %ld %d %ld %d %d\n", *launches, ids, once, sum, last, chunked, sections, started);
}
