g++ "$TWIN/sum.hip" -o sum
