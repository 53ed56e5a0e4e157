// One process cannot put two ranks on one GPU.
void run() {
    ncclComm_t communicators[2];
    int devices[] = {0, 0};
    SHOW(ncclCommInitAll(communicators, 2, devices));
}
