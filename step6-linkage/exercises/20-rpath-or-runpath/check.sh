unset LD_LIBRARY_PATH LD_RUN_PATH
install_solver() { shared_library "$1/lib/libsolver.so.1" <<< "const char* solver_build(void) { return \"$2\"; }"; }

pick number 1000 9999
export SOLVER_ROOT=$PWD/software/solver-$number
install_solver "$SOLVER_ROOT" "stable $number"
script build.sh

echo "With no module:"
for program in production experiment; do
  expect_program $program
  run ./$program
  expect_line "Solver: stable $number"
done

pick nightly 1000 9999
install_solver "software/nightly-$nightly" "nightly $nightly"
export LD_LIBRARY_PATH=$PWD/software/nightly-$nightly/lib
echo "With the module, which sets LD_LIBRARY_PATH=$LD_LIBRARY_PATH:"
run ./production
expect_said "Solver: stable $number" "with the module, production must keep the stable solver"
run ./experiment
expect_said "Solver: nightly $nightly" "with the module, experiment must take the nightly solver"
