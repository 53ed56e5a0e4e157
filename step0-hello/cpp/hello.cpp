// Step 0 in C++: hello world, and which compiler built it.
#include <cstdio>

int main() {
    std::printf("Hello, world\n");
    // A wrapper's name says little. The compiler behind it defines this macro.
    std::printf("  compiler: %s\n", __VERSION__);
    return std::fflush(stdout) == 0 ? 0 : 1;
}
