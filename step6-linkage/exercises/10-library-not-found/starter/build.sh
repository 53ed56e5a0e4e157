cc app.c -L"$SOLVER_ROOT/lib" -lsolver -o app
