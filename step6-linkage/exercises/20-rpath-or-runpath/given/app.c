#include <stdio.h>

const char* solver_build(void);  // in libsolver

int main(void) {
    printf("Solver: %s\n", solver_build());
    return 0;
}
