__kernel void add(__global uint* total, uint amount) {
    atomic_add(total, amount);
}
