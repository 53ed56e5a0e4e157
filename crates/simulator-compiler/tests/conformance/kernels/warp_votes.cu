// Votes, summed so that the result does not depend on the warp size.
__global__ void vote(int* out) {
    int lane = threadIdx.x % warpSize;
    unsigned long long thirds = __ballot_sync(ALL_LANES, threadIdx.x % 3 == 0);
    unsigned long long alike = __match_any_sync(ALL_LANES, (int)threadIdx.x / 4);
    if (lane == 0) atomicAdd(&out[0], __popcll(thirds));
    atomicAdd(&out[1], (int)(thirds >> lane & 1));
    atomicAdd(&out[2], !!__all_sync(ALL_LANES, threadIdx.x < 64));
    atomicAdd(&out[3], !!__any_sync(ALL_LANES, threadIdx.x == 3 || threadIdx.x == 40));
    atomicAdd(&out[4], __popcll(alike));
}

void run() {
    int* out = zeros<int>(5);
    vote<<<1, 128>>>(out);
    print("ballot, own bit, all, any, match", out, 5);
}
