nodes=$1 per_node=$2
flux run -n $((nodes * per_node)) -g 1 -o gpu-affinity=per-task ./program
