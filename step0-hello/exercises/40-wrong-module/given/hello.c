#include <stdio.h>

#if !defined(__STDC_VERSION__) || __STDC_VERSION__ < 201112L
#error "this program needs a C11 compiler"
#endif

int main(void) {
    printf("Hello from %s\n", BUILT_BY);
    return 0;
}
