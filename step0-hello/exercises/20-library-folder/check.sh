pick release 10 99
pick length 100 999
export UNITS_ROOT=$PWD/opt/units-1.$release
mkdir -p "$UNITS_ROOT"/{include,lib}
echo 'long sticks_to_mm(long sticks);' > "$UNITS_ROOT/include/units.h"
cc -c -x c - -o opt/units.o <<< "long sticks_to_mm(long sticks) { return sticks * $length; }"
ar rcs "$UNITS_ROOT/lib/libunits.a" opt/units.o

script build.sh
expect_program convert
pick sticks 2 999
run ./convert "$sticks"
expect_line "$sticks sticks are $((sticks * length)) mm"
