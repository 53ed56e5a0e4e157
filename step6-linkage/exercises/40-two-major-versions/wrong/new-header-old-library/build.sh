cc app.c -o app -Iopt/rocm/include -Lopt/rocm-6.4.3/lib -lamdhip64 -Lsolver/lib -lsolver \
  -Wl,-rpath,"$PWD/opt/rocm-6.4.3/lib:$PWD/solver/lib"
