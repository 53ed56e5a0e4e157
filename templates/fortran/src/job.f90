! Starts the MPI job, and ends all of it when one rank fails.
! MPI's calls need no error checks: by default, one that fails aborts the job.
module jobs
  use, intrinsic :: iso_fortran_env, only: error_unit
  use mpi_f08
  implicit none
  private
  public :: job_type, start_job, fail

  type :: job_type
    integer :: rank, size
    character(len=MPI_MAX_PROCESSOR_NAME) :: host
  end type

contains

  subroutine start_job(job)
    type(job_type), intent(out) :: job
    integer :: length, launched

    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, job%rank)
    call MPI_Comm_size(MPI_COMM_WORLD, job%size)
    call MPI_Get_processor_name(job%host, length)
    ! Under another MPI's launcher, each process would solve the whole problem alone, and pass.
    launched = launched_processes()
    if (job%size == 1 .and. launched > 1) then
      call fail('the launcher started several processes, but MPI sees only one (ranks-are-singletons)' &
                // new_line('a') // '  fix: use the launcher of the MPI that this program was built with')
    end if
  end subroutine

  ! Aborts every rank. If this one only stopped, the others could wait for it for ever.
  subroutine fail(message)
    character(len=*), intent(in) :: message
    integer :: rank
    double precision :: start

    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    write (error_unit, '(a, i0, 2a)') 'error: rank ', rank, ': ', message
    flush (error_unit)
    ! MPICH's launcher drops any output that it has not read before the abort.
    start = MPI_Wtime()
    do while (MPI_Wtime() - start < 0.1d0)
    end do
    call MPI_Abort(MPI_COMM_WORLD, 1)
  end subroutine

  ! How many processes the launcher started. mpirun comes first, as it may run inside a Slurm job.
  integer function launched_processes() result(launched)
    character(len=*), parameter :: names(4) = [character(len=20) :: &
      'OMPI_COMM_WORLD_SIZE', 'PMI_SIZE', 'SLURM_STEP_NUM_TASKS', 'FLUX_JOB_SIZE']
    character(len=20) :: text
    integer :: i, status

    do i = 1, size(names)
      call get_environment_variable(trim(names(i)), text, status=status)
      if (status == 0) read (text, *, iostat=status) launched
      if (status == 0) return
    end do
    launched = 1
  end function

end module
