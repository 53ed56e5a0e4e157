cargo_build
pick size 3 5
pick_list prices $((size - 1)) 100000 999999
launch "$size" ./program "${prices[@]}"

lowest=${prices[0]} lines=()
for price in "${prices[@]}"; do lowest=$((price < lowest ? price : lowest)); done
for ((rank = 0; rank < size; rank++)); do lines+=("Rank $rank: the lowest price is $lowest"); done
expect_lines "Rank " "${lines[@]}"
expect_mpi_moved 4
