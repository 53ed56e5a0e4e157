cray_tree
# shellcheck source=/dev/null
. "$CRAY_TREE/activate"
run_cargo build
echo "The program asks the loader for:"
readelf -d "$executable" | grep NEEDED

needs_node
pick size 2 4
MPICH_GPU_SUPPORT_ENABLED=1 run mpirun.mpich -n "$size" "$executable"
lines=()
for ((rank = 0; rank < size; rank++)); do lines+=("Rank $rank has started"); done
expect_lines "Rank " "${lines[@]}"
