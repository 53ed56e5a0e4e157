nodes=$1 per_node=$2
flux run --nodes="$nodes" --tasks-per-node="$per_node" --gpus-per-node="$per_node" \
  -o gpu-affinity=per-task ./program
