#include <greet.h>

#ifndef VISITOR
#define VISITOR 1
#endif

int main(void) {
    greet(VISITOR);
    return 0;
}
