use_first_gpu_program
stand_in flux < "$EXERCISE/stand-in-flux"

pick nodes 2 3
pick per_node 2 3
for shape in "$nodes $per_node" "$((nodes - 1)) 4"; do
  read -r nodes per_node <<< "$shape"
  script launch.sh "$nodes" "$per_node"
  take_reports
  expect_own_gpus $((nodes * per_node))
  for ((node = 0; node < nodes; node++)); do
    placed=$(grep -c "on node$node\$" <<< "$out" || true)
    ((placed == per_node)) || fail "node$node is to run $per_node ranks, and ran $placed"
  done
done
