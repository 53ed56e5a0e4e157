// The waits and the tests.
#include <stdlib.h>

#include "requests.h"

// A call with at most so many requests allocates no memory.
enum { FEW_REQUESTS = 32 };

// What is known of one element of the program's array.
struct awaited {
    struct request* request;
    bool is_done;
    const MPI_Status* status;
};

struct wait {
    struct mpi_call call;
    // It is 0 if the requests are not followed.
    int count;
    const MPI_Request* handles;
    struct awaited *awaited, few_awaited[FEW_REQUESTS];
    MPI_Status *own_statuses, few_statuses[FEW_REQUESTS];
};

// `kind` is ENTRY_MPI_WAIT_ALL or ENTRY_MPI_WAIT_ANY, and `name` is the standard's name for `handles`.
static void add_wait(struct wait* wait, uint16_t kind, int count, const MPI_Request* handles,
                     const char* name) {
    wait->count = 0;
    wait->handles = handles;
    wait->awaited = wait->few_awaited;
    wait->own_statuses = wait->few_statuses;
    if (!wait->call.is_recorded) return;
    call_add(&wait->call.call, kind, NULL, 0);
    if (count <= 0 || !require_pointer(&wait->call, handles, name)) return;
    if (count > FEW_REQUESTS) {
        struct awaited* many = malloc(count * (sizeof *wait->awaited + sizeof *wait->own_statuses));
        if (!many) return;
        wait->awaited = many;
        wait->own_statuses = (MPI_Status*)(many + count);
    }
    wait->count = count;
    bool has_unfollowed = false;
    for (int i = 0; i < count; i++) {
        struct request* request = handles[i] == MPI_REQUEST_NULL ? NULL : take_request(&handles[i]);
        wait->awaited[i] = (struct awaited){request, false, NULL};
        if (request && request->operation.slot != NO_SLOT) {
            pending_await(&wait->call.call, request->operation.slot);
        } else if (handles[i] != MPI_REQUEST_NULL) {
            // A send or a receive with no id is inactive, or is known to have ended.
            has_unfollowed |= !request || request->operation.id || request->operation.kind == OTHER_OPERATION;
        }
    }
    if (has_unfollowed) call_add(&wait->call.call, ENTRY_MPI_OTHER, NULL, 0);
}

static void require(struct wait* wait, const void* pointer, const char* name) {
    if (wait->call.is_recorded) require_pointer(&wait->call, pointer, name);
}

// The statuses to give MPI. MPI_STATUSES_IGNORE is the same pointer as MPI_STATUS_IGNORE in every MPI.
static MPI_Status* statuses_for(struct wait* wait, MPI_Status* statuses) {
    return wait->count > 0 ? status_or(&wait->call, statuses, wait->own_statuses) : statuses;
}

static void mark_done(struct wait* wait, int index, const MPI_Status* status) {
    if (index < 0 || index >= wait->count) return;
    wait->awaited[index].is_done = true;
    wait->awaited[index].status = status;
}

static void mark_all_done(struct wait* wait, int result, const MPI_Status* statuses) {
    for (int i = 0; i < wait->count; i++) {
        if (result == MPI_SUCCESS || statuses[i].MPI_ERROR != MPI_ERR_PENDING) {
            mark_done(wait, i, &statuses[i]);
        }
    }
}

static bool has_result(const struct wait* wait, int result) { return wait->count > 0 && took_effect(result); }

static int end_wait(struct wait* wait, int result, bool is_idle) {
    // Those that go on are put back first, so that finish_request sees all that share a handle.
    for (int i = wait->count - 1; i >= 0; i--) {
        struct awaited* one = &wait->awaited[i];
        // A call that fails may still have freed a request.
        one->is_done |= wait->handles[i] == MPI_REQUEST_NULL;
        if (one->request && !one->is_done) put_back_request(one->request);
    }
    for (int i = 0; i < wait->count; i++) {
        struct awaited* one = &wait->awaited[i];
        if (one->request && one->is_done) finish_request(&wait->call, one->request, one->status);
    }
    if (wait->awaited != wait->few_awaited) free(wait->awaited);
    return is_idle ? end_idle_call(&wait->call, result) : end_call(&wait->call, result);
}

DEFINE(Wait, MPI_Request* request, MPI_Status* status) {
    struct wait wait;
    BEGIN(&wait.call, Wait);
    add_wait(&wait, ENTRY_MPI_WAIT_ALL, 1, request, "request");
    status = statuses_for(&wait, status);
    int result = FORWARD(Wait, request, status);
    if (has_result(&wait, result)) mark_done(&wait, 0, status);
    return end_wait(&wait, result, false);
}

DEFINE(Test, MPI_Request* request, int* flag, MPI_Status* status) {
    struct wait wait;
    BEGIN(&wait.call, Test);
    add_wait(&wait, ENTRY_MPI_WAIT_ALL, 1, request, "request");
    require(&wait, flag, "flag");
    status = statuses_for(&wait, status);
    int result = FORWARD(Test, request, flag, status);
    if (has_result(&wait, result) && *flag) mark_done(&wait, 0, status);
    return end_wait(&wait, result, result == MPI_SUCCESS && !*flag);
}

DEFINE(Waitall, int count, MPI_Request requests[], MPI_Status* statuses) {
    struct wait wait;
    BEGIN(&wait.call, Waitall);
    add_wait(&wait, ENTRY_MPI_WAIT_ALL, count, requests, "array_of_requests");
    statuses = statuses_for(&wait, statuses);
    int result = FORWARD(Waitall, count, requests, statuses);
    if (has_result(&wait, result)) mark_all_done(&wait, result, statuses);
    return end_wait(&wait, result, false);
}

DEFINE(Testall, int count, MPI_Request requests[], int* flag, MPI_Status* statuses) {
    struct wait wait;
    BEGIN(&wait.call, Testall);
    add_wait(&wait, ENTRY_MPI_WAIT_ALL, count, requests, "array_of_requests");
    require(&wait, flag, "flag");
    statuses = statuses_for(&wait, statuses);
    int result = FORWARD(Testall, count, requests, flag, statuses);
    if (has_result(&wait, result) && *flag) mark_all_done(&wait, result, statuses);
    return end_wait(&wait, result, result == MPI_SUCCESS && !*flag);
}

DEFINE(Waitany, int count, MPI_Request requests[], int* index, MPI_Status* status) {
    struct wait wait;
    BEGIN(&wait.call, Waitany);
    add_wait(&wait, ENTRY_MPI_WAIT_ANY, count, requests, "array_of_requests");
    if (count > 0) require(&wait, index, "index");
    status = statuses_for(&wait, status);
    int result = FORWARD(Waitany, count, requests, index, status);
    if (has_result(&wait, result)) mark_done(&wait, *index, status);
    return end_wait(&wait, result, false);
}

DEFINE(Testany, int count, MPI_Request requests[], int* index, int* flag, MPI_Status* status) {
    struct wait wait;
    BEGIN(&wait.call, Testany);
    add_wait(&wait, ENTRY_MPI_WAIT_ANY, count, requests, "array_of_requests");
    if (count > 0) require(&wait, index, "index");
    require(&wait, flag, "flag");
    status = statuses_for(&wait, status);
    int result = FORWARD(Testany, count, requests, index, flag, status);
    if (has_result(&wait, result) && *flag) mark_done(&wait, *index, status);
    return end_wait(&wait, result, result == MPI_SUCCESS && !*flag);
}

#define SOME(name)                                                                                    \
    DEFINE(name, int count, MPI_Request requests[], int* done, int indexes[], MPI_Status* statuses) { \
        struct wait wait;                                                                             \
        BEGIN(&wait.call, name);                                                                      \
        add_wait(&wait, ENTRY_MPI_WAIT_ANY, count, requests, "array_of_requests");                    \
        if (count > 0) require(&wait, done, "outcount");                                              \
        if (count > 0) require(&wait, indexes, "array_of_indices");                                   \
        statuses = statuses_for(&wait, statuses);                                                     \
        int result = FORWARD(name, count, requests, done, indexes, statuses);                         \
        bool has_count = has_result(&wait, result) && *done != MPI_UNDEFINED;                         \
        for (int i = 0; has_count && i < *done; i++) mark_done(&wait, indexes[i], &statuses[i]);      \
        return end_wait(&wait, result, has_count && *done == 0);                                      \
    }
SOME(Waitsome)
SOME(Testsome)
