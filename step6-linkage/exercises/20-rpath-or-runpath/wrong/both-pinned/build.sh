lib=$SOLVER_ROOT/lib
cc app.c -L"$lib" -lsolver -Wl,--disable-new-dtags,-rpath,"$lib" -o production
cp production experiment
