#include <cstdio>
#include <cstdlib>

// Clang gives such a vector arithmetic, and the members x and y.
typedef int Pair __attribute__((ext_vector_type(2)));

int main(int argc, char** argv) {
    if (argc != 5) {
        std::fprintf(stderr, "usage: %s X1 Y1 X2 Y2\n", argv[0]);
        return 2;
    }
    Pair a, b;
    a.x = std::atoi(argv[1]), a.y = std::atoi(argv[2]);
    b.x = std::atoi(argv[3]), b.y = std::atoi(argv[4]);
    Pair products = a * b;
    std::printf("Dot product: %d\n", products.x + products.y);
}
