// Launches at and beyond each limit. A refused launch does no lasting harm.
void run() {
    LAUNCH(nothing<<<1, 1024>>>());
    LAUNCH(nothing<<<1, 1025>>>());
    LAUNCH(nothing<<<1, dim3(32, 33)>>>());
    LAUNCH(nothing<<<1, dim3(1, 1, 64)>>>());
    LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
    LAUNCH(nothing<<<1, 0>>>());
    LAUNCH(nothing<<<0, 1>>>());
    LAUNCH(nothing<<<dim3(1, 65535), 1>>>());
    LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
    LAUNCH(nothing<<<dim3(1, 1, 65536), 1>>>());
    LAUNCH(nothing<<<1u << 31, 1>>>());
    SHOW(cudaDeviceSynchronize());
}
