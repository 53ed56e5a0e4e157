// Starts the MPI job, and ends all of it when one rank fails.
// MPI's calls need no error checks: by default, one that fails aborts the job.
#pragma once
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    int rank;
    int size;
    int local_rank;  // Counts only the ranks on this node.
    char host[MPI_MAX_PROCESSOR_NAME];
} Job;

// Aborts every rank. If this one only exited, the others could wait for it for ever.
__attribute__((noreturn)) static inline void fail(const char* message) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    fflush(stdout);
    fprintf(stderr, "error: rank %d: %s\n", rank, message);
    usleep(100000);  // MPICH's launcher drops any output that it has not read before the abort.
    MPI_Abort(MPI_COMM_WORLD, 1);
    exit(1);
}

// How many processes the launcher started. mpirun comes first, as it may run inside a Slurm job.
static inline int launched_processes(void) {
    const char* names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", "FLUX_JOB_SIZE"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char* count = getenv(names[i]);
        if (count) return atoi(count);
    }
    return 1;
}

static inline Job start_job(int* argc, char*** argv) {
    Job job;
    int length;
    MPI_Init(argc, argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &job.size);
    MPI_Get_processor_name(job.host, &length);
    // Under another MPI's launcher, each process would solve the whole problem alone, and pass.
    if (job.size == 1 && launched_processes() > 1) {
        fail("the launcher started several processes, but MPI sees only one (ranks-are-singletons)\n"
             "  fix: use the launcher of the MPI that this program was built with");
    }

    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, job.rank, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &job.local_rank);
    MPI_Comm_free(&node);
    return job;
}
