// The problem: its size, each rank's part of it, and its exact solution.
// A rank keeps its cells in u[1] to u[cells]. The halo cells u[0] and u[cells + 1] are copies of
// its neighbours' nearest cells.
#pragma once
#include <math.h>
#include <stdbool.h>

#include "job.h"

static const int CELLS = 100000;
static const int STEPS = 200;
// Diffusivity * dt / dx^2. The scheme is unstable above 0.5.
static const float RATE = 0.25f;
// Periods of the sine around the ring. With a prime, a halo from the wrong rank has a wrong value.
static const int WAVES = 997;
static const double TOLERANCE = 1e-4;

typedef struct {
    int first;  // The index in the ring of this rank's first cell.
    int cells;
    int left;  // The neighbouring ranks.
    int right;
} Part;

// Divides the ring into parts that differ by at most one cell.
static inline Part part_of(const Job* job) {
    if (job->size > CELLS) fail("there are more ranks than cells\n  fix: raise CELLS");
    Part part;
    part.first = (int)((long long)CELLS * job->rank / job->size);
    part.cells = (int)((long long)CELLS * (job->rank + 1) / job->size) - part.first;
    part.left = (job->rank + job->size - 1) % job->size;
    part.right = (job->rank + 1) % job->size;
    return part;
}

static inline void print_part(const Job* job, const Part* part, const char* device) {
    printf("Rank %d of %d on %s: cells %d to %d, using %s\n", job->rank, job->size, job->host,
           part->first, part->first + part->cells - 1, device);
    fflush(stdout);
}

// The temperature of a cell after `steps` steps. Each step scales the sine by the same factor.
static inline double exact(int cell, int steps) {
    double angle = 2 * M_PI * WAVES / CELLS;
    return pow(1 - 2 * RATE * (1 - cos(angle)), steps) * sin(angle * cell);
}

static inline void initialize(const Part* part, float* u) {
    for (int i = 1; i <= part->cells; i++) u[i] = (float)exact(part->first + i - 1, 0);
}

// Compares every cell with the exact solution. All ranks call this, and get the same answer.
static inline bool verify(const Job* job, const Part* part, const float* u) {
    double largest = 0;
    for (int i = 1; i <= part->cells; i++) {
        double error = fabs(u[i] - exact(part->first + i - 1, STEPS));
        largest = fmax(largest, isnan(error) ? INFINITY : error);  // fmax would skip a NaN.
    }
    MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);

    bool correct = largest <= TOLERANCE;
    if (job->rank == 0 && correct) {
        printf("Verified %d cells after %d steps: the largest error is %.1e\n", CELLS, STEPS, largest);
    } else if (job->rank == 0) {
        fprintf(stderr, "error: the result is wrong: the largest error is %.1e\n", largest);
    }
    return correct;
}

// Sends this rank's first and last cells to its neighbours, and receives theirs as its halos.
// MPI_Sendrecv cannot deadlock here, as a ring of MPI_Send calls can.
static inline void exchange(const Part* part, const float* first, const float* last,
                            float* left_halo, float* right_halo) {
    MPI_Sendrecv(first, 1, MPI_FLOAT, part->left, 0, right_halo, 1, MPI_FLOAT, part->right, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(last, 1, MPI_FLOAT, part->right, 0, left_halo, 1, MPI_FLOAT, part->left, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}
