use_first_gpu_program
# `sbatch --wait` looks only every few seconds.
stand_in wait-for-job <<< 'while squeue --noheader | grep -q .; do sleep 0.1; done'

pick small 2 3
for size in "$small" 4; do
  : > job.out
  run sbatch --ntasks="$size" --output=job.out job.sh
  run wait-for-job
  run cat job.out
  take_reports
  expect_own_gpus "$size"
done
