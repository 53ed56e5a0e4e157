// The heat equation on a ring, with MPI.
#include "job.h"
#include "problem.h"

// One time step of this rank's cells.
static void diffuse(const float* u, float* next, int cells, float rate) {
    for (int i = 1; i <= cells; i++) next[i] = u[i] + rate * (u[i - 1] - 2 * u[i] + u[i + 1]);
}

static bool solve(const Job* job) {
    Part part = part_of(job);
    print_part(job, &part, "the CPU");

    float* u = calloc(part.cells + 2, sizeof(float));
    float* next = calloc(part.cells + 2, sizeof(float));
    if (!u || !next) fail("out of memory");
    initialize(&part, u);

    for (int step = 0; step < STEPS; step++) {
        exchange(&part, &u[1], &u[part.cells], &u[0], &u[part.cells + 1]);
        diffuse(u, next, part.cells, RATE);
        float* old = u;
        u = next;
        next = old;
    }

    bool correct = verify(job, &part, u);
    free(u);
    free(next);
    return correct;
}

int main(int argc, char** argv) {
    Job job = start_job(&argc, &argv);
    if (argc > 1) fail("this program takes no arguments");
    bool correct = solve(&job);
    MPI_Finalize();
    return correct ? 0 : 1;
}
