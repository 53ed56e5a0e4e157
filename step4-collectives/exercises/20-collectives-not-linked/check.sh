# shellcheck source=/dev/null
. "$COURSE/step2-gpu/exercises/build-helpers/stage.sh"
stand_in_rccl_alone
run ls "$ROCM_PATH/lib"
run_cargo build
run "$executable"
expect_line "The collectives library is version $rccl_version"
