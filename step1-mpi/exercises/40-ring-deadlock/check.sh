cargo_build
read -ra libs <<< "$MPI_LIBS"
shared_library no_buffering.so -I"$MPI_INCLUDE" -L"$MPI_LIB_DIR" "${libs[@]}" < no_buffering.c

pick size 3 5
pick count 100000 120000
launch "$size" env LD_PRELOAD=./no_buffering.so ./program "$count"
lines=()
for ((rank = 0; rank < size; rank++)); do
  left=$(((rank + size - 1) % size))
  lines+=("Rank $rank received a sum of $((count * (count - 1) / 2 + count * left))")
done
expect_lines "Rank " "${lines[@]}"
expect_mpi_moved $((size * count * 8))
