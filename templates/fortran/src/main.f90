! The heat equation on a ring, with MPI.
program main
  use jobs
  use mpi_f08, only: MPI_Finalize
  use problem
  implicit none
  type(job_type) :: job
  logical :: correct

  call start_job(job)
  if (command_argument_count() > 0) call fail('this program takes no arguments')
  correct = solve()
  call MPI_Finalize()
  if (.not. correct) stop 1

contains

  logical function solve()
    type(part_type) :: part
    real, allocatable :: u(:), next(:), old(:)
    integer :: step

    part = part_of(job)
    call print_part(job, part)

    allocate (u(0:part%cells + 1), next(0:part%cells + 1), source=0.0)
    call initialize(part, u)

    do step = 1, STEPS
      call exchange(part, u)
      call diffuse(u, next, part%cells)
      ! This swaps the two arrays without copying them.
      call move_alloc(u, old)
      call move_alloc(next, u)
      call move_alloc(old, next)
    end do

    solve = verify_result(job, part, u)
  end function

  ! One time step of this rank's cells.
  subroutine diffuse(u, next, cells)
    real, intent(in) :: u(0:)
    real, intent(inout) :: next(0:)
    integer, intent(in) :: cells
    integer :: i

    do i = 1, cells
      next(i) = u(i) + RATE * (u(i - 1) - 2 * u(i) + u(i + 1))
    end do
  end subroutine

end program
