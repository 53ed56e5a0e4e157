cc app.c -L"$SOLVER_ROOT/lib" -lsolver -Wl,-rpath,"$SOLVER_ROOT/lib" -o app
