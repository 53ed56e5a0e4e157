#include <stdio.h>
#include <stdlib.h>
#include <units.h>

int main(int argc, char** argv) {
    long sticks = argc > 1 ? atol(argv[1]) : 1;
    printf("%ld sticks are %ld mm\n", sticks, sticks_to_mm(sticks));
    return 0;
}
