rocm=$PWD/opt/rocm-6.4.3
solver=$PWD/solver
cc app.c -o app -I"$rocm/include" \
  -L"$rocm/lib" -Wl,-rpath,"$rocm/lib" -lamdhip64 \
  -L"$solver/lib" -Wl,-rpath,"$solver/lib" -lsolver
