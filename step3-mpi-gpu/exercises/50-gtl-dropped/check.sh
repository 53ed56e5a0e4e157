cray_tree
# shellcheck source=/dev/null
. "$CRAY_TREE/activate"
run cargo build --quiet --target-dir target
program=target/debug/gtl-dropped
echo "The program asks the loader for:"
readelf -d "$program" | grep NEEDED

needs_node
pick size 2 4
MPICH_GPU_SUPPORT_ENABLED=1 run mpirun.mpich -n "$size" "$program"
lines=()
for ((rank = 0; rank < size; rank++)); do lines+=("Rank $rank has started"); done
expect_lines "Rank " "${lines[@]}"
