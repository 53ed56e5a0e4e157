// The host cannot dereference a device pointer.
void run() {
    volatile int* device = zeros<int>(1);
    printf("reading\n");
    VALUE(*device);
}
