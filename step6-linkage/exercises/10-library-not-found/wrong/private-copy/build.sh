cp "$SOLVER_ROOT/lib/libsolver.so.1" .
cc app.c -L"$SOLVER_ROOT/lib" -lsolver -Wl,-rpath,"$PWD" -o app
