#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
    double volume = argc > 1 ? atof(argv[1]) : 27;
    printf("A cube of volume %.0f has sides of %.0f\n", volume, cbrt(volume));
    return 0;
}
