script build.sh
expect_program cube
pick side 2 999
run ./cube $((side ** 3))
expect_line "A cube of volume $((side ** 3)) has sides of $side"
