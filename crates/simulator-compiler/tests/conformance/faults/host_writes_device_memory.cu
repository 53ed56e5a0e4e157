// Nor can a library that knows nothing of GPUs, such as an MPI that is not GPU-aware.
void run() {
    char* device = zeros<char>(100);
    printf("writing\n");
    snprintf(device, 100, "process %d", (int)getpid());
    printf("written\n");
}
