export LD_LIBRARY_PATH=$SOLVER_ROOT/lib
cc app.c -L"$SOLVER_ROOT/lib" -lsolver -o app
