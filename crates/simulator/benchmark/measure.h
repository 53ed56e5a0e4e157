// What both versions of the benchmark share: the sizes, the clock and the checks.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

constexpr int SIDE = 2048, CELLS = SIDE * SIDE, BLOCK = 256, BLOCKS = CELLS / BLOCK;

inline std::vector<float> initial_cells() {
    std::vector<float> cells(CELLS);
    for (int i = 0; i < CELLS; i++) cells[i] = i % 7;
    return cells;
}

// Prints the best of 7 runs, in nanoseconds of CPU time for each GPU thread.
template <class Run> void measure(const char* name, Run run) {
    double best = 1e30;
    for (int round = 0; round < 7; round++) {
        std::clock_t start = std::clock();
        run();
        double time = 1e9 * (std::clock() - start) / CLOCKS_PER_SEC;
        if (time < best) best = time;
    }
    std::printf("%s %.2f\n", name, best / CELLS);
}

// The values are small multiples of 1/4, so every sum is exact.
inline void verify(const std::vector<float>& in, const std::vector<float>& out, const std::vector<float>& sums) {
    bool is_right = true;
    for (int y = 1; y < SIDE - 1; y++) {
        for (int i = y * SIDE + 1; i < (y + 1) * SIDE - 1; i++) {
            is_right &= out[i] == 0.25f * (in[i - 1] + in[i + 1] + in[i - SIDE] + in[i + SIDE]);
        }
    }
    for (int block = 0; block < BLOCKS; block++) {
        float sum = 0;
        for (int i = 0; i < BLOCK; i++) sum += in[block * BLOCK + i];
        is_right &= sums[block] == sum;
    }
    if (!is_right) std::fputs("error: a kernel's result is wrong\n", stderr), std::exit(1);
}
