nodes=$1 per_node=$2
flux run --nodes="$nodes" --tasks-per-node="$per_node" --gpus-per-task=1 ./program
