cc -I"$UNITS_ROOT/include" convert.c -o convert -lunits
