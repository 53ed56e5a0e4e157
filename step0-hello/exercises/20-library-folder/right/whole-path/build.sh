cc -I"$UNITS_ROOT/include" convert.c "$UNITS_ROOT/lib/libunits.a" -o convert
