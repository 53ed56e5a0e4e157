// The runtime tells the kinds of memory apart, as a GPU-aware MPI needs.
void describe(const char* label, void* pointer) {
    cudaPointerAttributes found;
    CHECK(cudaPointerGetAttributes(&found, pointer));
    printf("%s: type %d, device %d, device pointer %d\n", label, found.type, found.device, found.devicePointer == pointer);
}

void run() {
    int on_stack, *managed;
    CHECK(cudaMallocManaged(&managed, 4));
    describe("device", zeros<int>(10) + 5);
    describe("pinned", pinned<int>(1));
    describe("managed", managed);
    describe("stack", &on_stack);
}
