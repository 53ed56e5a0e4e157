#include <stdio.h>

int solve(void);  // in libsolver

int main(void) {
    printf("The solver says %d\n", solve());
    return 0;
}
