// A peer copy may stay on one device, but a device is not its own peer.
void run() {
    int *source = counting<int>(4), *target = zeros<int>(4), can_access;
    SHOW(cudaMemcpyPeer(target, 0, source, 0, 4 * sizeof(int)));
    print("target", target, 4);
    SHOW(cudaDeviceCanAccessPeer(&can_access, 0, 0));
    VALUE(can_access);
    SHOW(cudaMemcpyPeer(target, 99, source, 0, 4));
}
