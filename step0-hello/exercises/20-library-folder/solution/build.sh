cc -I"$UNITS_ROOT/include" convert.c -o convert -L"$UNITS_ROOT/lib" -lunits
