ln -sf "$PWD/opt/rocm/lib/libamdhip64.so.7" opt/rocm-6.4.3/lib/libamdhip64.so.6
cc app.c -o app -Iopt/rocm/include -Lopt/rocm/lib -lamdhip64 -Lsolver/lib -lsolver \
  -Wl,-rpath,"$PWD/opt/rocm/lib:$PWD/solver/lib"
