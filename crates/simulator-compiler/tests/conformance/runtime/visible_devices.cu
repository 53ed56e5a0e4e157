// The list of visible devices ends at the first that does not exist.
void run() {
    setenv(VISIBLE_DEVICES, "0,99,1", 1);
    int count;
    SHOW(cudaGetDeviceCount(&count));
    VALUE(count);
}
