# Each recipe passes its arguments to ./bootstrap unchanged, from the folder that you are in.
set positional-arguments
set quiet

export BOOTCAMP_COMMAND := "just"
bootstrap := quote(justfile_directory() / "bootstrap")

_list:
    just --justfile {{ quote(justfile()) }} --list --unsorted

# Build and launch a step, or your own source file, project, executable or command
[no-cd, no-exit-message]
run *args:
    {{ bootstrap }} run "$@"

# Run a program, and say why it hangs, crashes or misuses MPI or the GPU
[no-cd, no-exit-message]
debug *args:
    {{ bootstrap }} debug "$@"

# Run a program, and show where its time goes
[no-cd, no-exit-message]
profile *args:
    {{ bootstrap }} profile "$@"

# Build a step, or your own source file or project
[no-cd, no-exit-message]
build *args:
    {{ bootstrap }} build "$@"

# Print a batch script for a step or your own program
[no-cd, no-exit-message]
script *args:
    {{ bootstrap }} script "$@"

# Start a project of your own
[no-cd, no-exit-message]
new *args:
    {{ bootstrap }} new "$@"

# Open a shell on a simulated cluster, with Slurm, modules and GPUs
[no-cd, no-exit-message]
practice *args:
    {{ bootstrap }} practice "$@"

# Show what programs will load, and what is wrong with it
[no-cd, no-exit-message]
linkage *args:
    {{ bootstrap }} linkage "$@"

# Name the cause of a log's failure, and its fix
[no-cd, no-exit-message]
explain *args:
    {{ bootstrap }} explain "$@"

# Say what this machine has and lacks, and which steps can run
[no-cd, no-exit-message]
doctor *args:
    {{ bootstrap }} doctor "$@"

# List the devices; with -n, as each rank sees them
[no-cd, no-exit-message]
devices *args:
    {{ bootstrap }} devices "$@"

# Work through the exercises, with a check at every save
[no-cd, no-exit-message]
learn *args:
    {{ bootstrap }} learn "$@"

# Show the exercises, and your progress
[no-cd, no-exit-message]
list *args:
    {{ bootstrap }} list "$@"

# Check your answers
[no-cd, no-exit-message]
check *args:
    {{ bootstrap }} check "$@"

# Show one more hint
[no-cd, no-exit-message]
hint *args:
    {{ bootstrap }} hint "$@"

# Show an exercise's solution
[no-cd, no-exit-message]
solution *args:
    {{ bootstrap }} solution "$@"

# Restore an exercise's starter, and back up your answer
[no-cd, no-exit-message]
reset *args:
    {{ bootstrap }} reset "$@"

# Pack your answers, or import them from another machine
[no-cd, no-exit-message]
submit *args:
    {{ bootstrap }} submit "$@"

# Apply a corrected handout, and keep your work
[no-cd, no-exit-message]
update *args:
    {{ bootstrap }} update "$@"

# Write the students' copy of the course
[no-cd, no-exit-message]
handout *args:
    {{ bootstrap }} handout "$@"

# Grade a class's submissions
[no-cd, no-exit-message]
grade *args:
    {{ bootstrap }} grade "$@"

# Write an assignment's autograder for Gradescope
[no-cd, no-exit-message]
gradescope *args:
    {{ bootstrap }} gradescope "$@"

# Write exercises, and prove them
[no-cd, no-exit-message]
author *args:
    {{ bootstrap }} author "$@"

# Write out a new copy of the course
[no-cd, no-exit-message]
init *args:
    {{ bootstrap }} init "$@"

# Print a shell completion script for `bootcamp`
[no-cd, no-exit-message]
completions *args:
    {{ bootstrap }} completions "$@"

# Print the exports that let your shell find the tools from conda-forge
[no-cd, no-exit-message]
env *args:
    {{ bootstrap }} env "$@"

# Measure what each data path costs
[no-cd, no-exit-message]
bench *args:
    {{ bootstrap }} bench "$@"

# Pack steps or your own program, to run with no Rust toolchain
[no-cd, no-exit-message]
dist *args:
    {{ bootstrap }} dist "$@"

# Remove the builds, and the tools that were installed without root
[no-cd, no-exit-message]
clean *args:
    {{ bootstrap }} clean "$@"

# Render the lessons and the docs as a web site, in target/book
[no-cd, no-exit-message]
book *args:
    {{ bootstrap }} book "$@"

# The tests and the exercises that a laptop can run
[no-cd, no-exit-message]
test *args:
    {{ bootstrap }} test "$@"

# The tests that run HIP and CUDA on the simulator
[no-cd, no-exit-message]
test-simulator *args:
    {{ bootstrap }} test-simulator "$@"

# The tests that need a CUDA toolkit, and no GPU
[no-cd, no-exit-message]
test-cuda *args:
    {{ bootstrap }} test-cuda "$@"

# The tests that need ROCm, and no GPU
[no-cd, no-exit-message]
test-hip *args:
    {{ bootstrap }} test-hip "$@"

# The tests that need Slurm, Lmod, two MPIs and root
[no-cd, no-exit-message]
test-cluster *args:
    {{ bootstrap }} test-cluster "$@"

# The tests of `cargo install`, with the oldest Rust that is supported
[no-cd, no-exit-message]
test-install *args:
    {{ bootstrap }} test-install "$@"

# The tests that open our pages in Chromium
[no-cd, no-exit-message]
test-browser *args:
    {{ bootstrap }} test-browser "$@"
