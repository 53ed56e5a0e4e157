__kernel void hello(int ticket) {
    int thread = get_local_id(0);
    printf("Hello from device thread %d, ticket %d\n", thread, ticket + thread);
}
