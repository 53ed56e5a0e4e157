cargo_build
pick amount 2 999
on_device ./program 64 "$amount"
expect_line "Total: $((64 * amount))"

pick too_many 20000 90000
try on_device ./program "$too_many" "$amount"
expect_failure "a block of $too_many threads cannot have run, and the program exited with status 0"
expect_said CL_INVALID_WORK_ "the program must pass on the driver's error"
expect_unsaid "Total:" "the kernel did not run, so there is no total to print"
