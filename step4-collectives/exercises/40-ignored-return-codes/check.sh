# shellcheck source=/dev/null
. "$COURSE/step2-gpu/exercises/build-helpers/stage.sh"
stand_in_rccl_alone
run_cargo rustc -- -L "$ROCM_PATH/lib" -l rccl
pick devices 2 3
pick_list values "$devices" 1 999
sum=0 calls=(ncclCommInitAll ncclGroupStart)
for value in "${values[@]}"; do sum=$((sum + value)) calls+=(ncclAllReduce); done
calls+=(ncclGroupEnd)
run "$executable" "${values[@]}"
expect_line "The sum is $sum"

texts=("" "unhandled cuda error" "unhandled system error" "internal error")
for index in "${!calls[@]}"; do
  pick code 1 3
  call=${calls[index]}
  echo "Now $call returns $code:"
  STAND_IN_FAILING_CALL=$((index + 1)) STAND_IN_ERROR=$code try run "$executable" "${values[@]}"
  expect_failure "$call failed, and the program exited with status 0"
  expect_said "$call" "the error must name $call, which failed first"
  expect_said "${texts[code]}" "the error must hold the library's message, \"${texts[code]}\""
done
