#include <stdio.h>

int square_on_gpu(int number);

int main(void) {
    // This name compiles only as C.
    int new = square_on_gpu(7);
    printf("the square is %d\n", new);
}
