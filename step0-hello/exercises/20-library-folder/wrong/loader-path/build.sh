export LD_LIBRARY_PATH=$UNITS_ROOT/lib
cc -I"$UNITS_ROOT/include" convert.c -o convert -lunits
