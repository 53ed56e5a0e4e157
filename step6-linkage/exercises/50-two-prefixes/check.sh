unset LD_LIBRARY_PATH LD_RUN_PATH
# announce FUNCTION LIBRARY RELEASE: C for a function that says where it is from.
announce() { printf '#include <stdio.h>\nvoid %s(void) { puts("%s of ROCm %s"); }\n' "$@"; }
# install_rocm RELEASE FUNCTION: the HIP runtime calls that function of the HSA runtime beside it.
install_rocm() {
  local lib=opt/rocm-$1/lib
  announce "$2" libhsa-runtime64 "$1" | shared_library "$lib/libhsa-runtime64.so.1"
  announce amd_comgr_do_action libamd_comgr "$1" | shared_library "$lib/libamd_comgr.so.2"
  shared_library "$lib/libamdhip64.so.6" -L"$lib" -lhsa-runtime64 -lamd_comgr -Wl,--enable-new-dtags,-rpath,"\$ORIGIN" << C
$(announce announce_hip libamdhip64 "$1")
void $2(void), amd_comgr_do_action(void);
int hipInit(unsigned flags) { announce_hip(), $2(), amd_comgr_do_action(); return 0; }
C
}

pick_one old 6.0.0 6.0.2
pick_one new 6.2.0 6.2.4 6.3.1 6.3.3
pick number 1000 9999
install_rocm "$old" hsa_amd_memory_lock
install_rocm "$new" hsa_amd_vmem_map
export ROCM_PATH=$PWD/opt/rocm-$new
solver=$PWD/opt/solver-$number/lib
shared_library "$solver/libsolver.so" <<< "int solve(void) { return $number; }"
echo "export LD_LIBRARY_PATH=\"$solver:$PWD/opt/rocm-$old/lib\${LD_LIBRARY_PATH:+:\$LD_LIBRARY_PATH}\"" > solver-env.sh
cc app.c -o app -L"$solver" -lsolver -L"$ROCM_PATH/lib" -lamdhip64 -Wl,--disable-new-dtags,-rpath,"$ROCM_PATH/lib"

script job.sh
for library in libamdhip64 libhsa-runtime64 libamd_comgr; do expect_line "$library of ROCm $new"; done
expect_line "The solver says $number"
