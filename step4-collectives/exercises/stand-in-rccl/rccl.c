// A few of RCCL's calls, with its names and error texts, for one process. It sums floats in host
// memory. The call whose number, counting from 1, is in STAND_IN_FAILING_CALL does nothing, and
// returns STAND_IN_ERROR.
#include <stdlib.h>

enum { SUCCESS = 0, INVALID_ARGUMENT = 4, INVALID_USAGE = 5, MOST_MEMBERS = 8 };

static struct Member {
    const float* send;
    float* receive;
    size_t count;
} members[MOST_MEMBERS];
static int member_count, open_groups;

static int planned_error(void) {
    static int calls;
    const char* failing = getenv("STAND_IN_FAILING_CALL");
    return failing && ++calls == atoi(failing) ? atoi(getenv("STAND_IN_ERROR")) : SUCCESS;
}

const char* ncclGetErrorString(int code) {
    const char* texts[] = {"no error",       "unhandled cuda error", "unhandled system error",
                           "internal error", "invalid argument",     "invalid usage"};
    return code >= SUCCESS && code <= INVALID_USAGE ? texts[code] : "unknown result code";
}

int ncclGetVersion(int* version) {
    *version = VERSION;
    return SUCCESS;
}

int ncclCommInitAll(struct Member** communicators, int count, const int* devices) {
    (void)devices;
    int error = count < 1 || count > MOST_MEMBERS ? INVALID_ARGUMENT : planned_error();
    if (error) return error;
    for (member_count = 0; member_count < count; member_count++) communicators[member_count] = &members[member_count];
    return SUCCESS;
}

int ncclGroupStart(void) {
    int error = planned_error();
    if (!error) open_groups++;
    return error;
}

int ncclAllReduce(const float* send, float* receive, size_t count, int type, int op, struct Member* member,
                  void* stream) {
    (void)type, (void)op, (void)stream;
    int error = !member ? INVALID_ARGUMENT : !open_groups ? INVALID_USAGE : planned_error();
    if (!error) *member = (struct Member){send, receive, count};
    return error;
}

int ncclGroupEnd(void) {
    int error = open_groups ? planned_error() : INVALID_USAGE;
    if (error || --open_groups) return error;
    for (size_t i = 0; i < members[0].count; i++) {
        float sum = 0;
        for (int m = 0; m < member_count; m++) sum += i < members[m].count ? members[m].send[i] : 0;
        for (int m = 0; m < member_count; m++) {
            if (i < members[m].count) members[m].receive[i] = sum;
        }
    }
    return SUCCESS;
}
