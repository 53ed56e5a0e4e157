#include <stdio.h>

int hipInit(unsigned flags);  // in libamdhip64; each stand-in library that it calls names its release
int solve(void);              // in libsolver

int main(void) {
    if (hipInit(0) != 0) return 1;
    printf("The solver says %d\n", solve());
    return 0;
}
