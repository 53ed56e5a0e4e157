// Measures how far each rank's clock is from rank 0's, in a job on several hosts.
//
// That takes messages, which would hang if some rank did not have this library. So each process leaves a
// file before MPI starts, and afterwards one of them counts the files and decides for all. If the answer
// is no, the reader falls back on the hosts' times of day.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "calls.h"

enum { ROUND_TRIPS = 8 };

static char folder[PATH_MAX - NAME_MAX - 1], own_file[PATH_MAX], decision[PATH_MAX], host[HOST_NAME_MAX + 1];

void announce_process(void) {
    snprintf(folder, sizeof folder, "%s/clocks", getenv("BOOTCAMP_RECORD") ?: ".");
    gethostname(host, sizeof host - 1);
    snprintf(own_file, sizeof own_file, "%s/%s %d", folder, host, getpid());
    snprintf(decision, sizeof decision, "%s/.decision", folder);
    mkdir(folder, 0777);
    int file = open(own_file, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file >= 0) close(file);
}

static bool are_all_here_on_several_hosts(int size) {
    DIR* listing = opendir(folder);
    if (!listing) return false;
    int count = 0;
    bool has_other_host = false;
    size_t length = strlen(host);
    for (struct dirent* file; (file = readdir(listing));) {
        if (file->d_name[0] == '.') continue;
        count++;
        has_other_host |= strncmp(file->d_name, host, length) != 0 || file->d_name[length] != ' ';
    }
    closedir(listing);
    return count == size && has_other_host;
}

// Only one process can make a symbolic link, even on a network file system. Its target is the answer.
static bool should_measure(int size) {
    char answer = 'n';
    if (readlink(decision, &answer, 1) < 0) {
        bool is_decided = symlink(are_all_here_on_several_hosts(size) ? "yes" : "no", decision) == 0 ||
                          errno == EEXIST;
        // This host may remember for a while that the link was missing.
        for (int tries = 0; is_decided && readlink(decision, &answer, 1) < 0 && tries < 600; tries++) {
            usleep(100000);
        }
    }
    return answer == 'y';
}

static void tell_time(MPI_Comm comm, int asker, int64_t offset) {
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
        INNER(Recv)(NULL, 0, MPI_BYTE, asker, 0, comm, MPI_STATUS_IGNORE);
        uint64_t time_on_rank_0 = record_now() + offset;
        INNER(Send)(&time_on_rank_0, 1, MPI_UINT64_T, asker, 0, comm);
    }
}

// Returns what to add to this clock. The quickest round trip leaves the least doubt.
static int64_t ask_time(MPI_Comm comm, int teller) {
    uint64_t quickest = UINT64_MAX, told;
    int64_t offset = 0;
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
        uint64_t start = record_now();
        INNER(Send)(NULL, 0, MPI_BYTE, teller, 0, comm);
        INNER(Recv)(&told, 1, MPI_UINT64_T, teller, 0, comm, MPI_STATUS_IGNORE);
        uint64_t duration = record_now() - start;
        if (duration < quickest) {
            quickest = duration;
            offset = told - (start + duration / 2);
        }
    }
    return offset;
}

void synchronize_clocks(int rank, int size) {
    MPI_Comm comm;
    if (!should_measure(size) || INNER(Comm_dup)(MPI_COMM_WORLD, &comm) != MPI_SUCCESS) return;
    // In each round, the ranks that know the time tell it to as many more.
    int64_t offset = 0;
    for (int64_t knowing = 1; knowing < size; knowing *= 2) {
        if (rank < knowing && rank + knowing < size) tell_time(comm, rank + knowing, offset);
        else if (rank >= knowing && rank < 2 * knowing) offset = ask_time(comm, rank - knowing);
    }
    uint64_t now = record_now();
    record_clock(now, now + offset);

    // Another job may record into the same folder later, and must decide for itself.
    unlink(own_file);
    INNER(Barrier)(comm);
    if (rank == 0) unlink(decision);
    INNER(Comm_free)(&comm);
}
