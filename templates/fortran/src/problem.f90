! The problem: its size, each rank's part of it, and its exact solution.
! A rank keeps its cells in u(1:cells). The halo cells u(0) and u(cells + 1) are copies of its
! neighbours' nearest cells.
module problem
  use, intrinsic :: ieee_arithmetic, only: ieee_is_nan
  use, intrinsic :: iso_fortran_env, only: error_unit, int64, real64
  use jobs
  use mpi_f08
  implicit none
  private
  public :: STEPS, RATE, part_type, part_of, print_part, initialize, verify_result, exchange

  integer, parameter :: CELLS = 100000
  integer, parameter :: STEPS = 200
  ! Diffusivity * dt / dx^2. The scheme is unstable above 0.5.
  real, parameter :: RATE = 0.25
  ! Periods of the sine around the ring. With a prime, a halo from the wrong rank has a wrong value.
  integer, parameter :: WAVES = 997
  real(real64), parameter :: TOLERANCE = 1e-4_real64

  type :: part_type
    integer :: first  ! The index in the ring of this rank's first cell, counted from 0.
    integer :: cells
    integer :: left, right  ! The neighbouring ranks.
  end type

contains

  ! Divides the ring into parts that differ by at most one cell.
  type(part_type) function part_of(job) result(part)
    type(job_type), intent(in) :: job

    if (job%size > CELLS) call fail('there are more ranks than cells' // new_line('a') // '  fix: raise CELLS')
    part%first = int(int(CELLS, int64) * job%rank / job%size)
    part%cells = int(int(CELLS, int64) * (job%rank + 1) / job%size) - part%first
    part%left = modulo(job%rank - 1, job%size)
    part%right = modulo(job%rank + 1, job%size)
  end function

  subroutine print_part(job, part)
    type(job_type), intent(in) :: job
    type(part_type), intent(in) :: part

    print '(*(g0))', 'Rank ', job%rank, ' of ', job%size, ' on ', trim(job%host), &
      ': cells ', part%first, ' to ', part%first + part%cells - 1, ', using the CPU'
  end subroutine

  ! The temperature of a cell after `step` steps. Each step scales the sine by the same factor.
  pure real(real64) function exact(cell, step)
    integer, intent(in) :: cell, step
    real(real64), parameter :: angle = 2 * acos(-1.0_real64) * WAVES / CELLS

    exact = (1 - 2 * RATE * (1 - cos(angle)))**step * sin(angle * cell)
  end function

  subroutine initialize(part, u)
    type(part_type), intent(in) :: part
    real, intent(inout) :: u(0:)
    integer :: i

    do i = 1, part%cells
      u(i) = real(exact(part%first + i - 1, 0))
    end do
  end subroutine

  ! Compares every cell with the exact solution. All ranks call this, and get the same answer.
  logical function verify_result(job, part, u) result(correct)
    type(job_type), intent(in) :: job
    type(part_type), intent(in) :: part
    real, intent(in) :: u(0:)
    real(real64) :: error, local_largest, largest
    integer :: i

    local_largest = 0
    do i = 1, part%cells
      error = abs(u(i) - exact(part%first + i - 1, STEPS))
      if (ieee_is_nan(error)) error = huge(error)  ! max may skip a NaN.
      local_largest = max(local_largest, error)
    end do
    call MPI_Allreduce(local_largest, largest, 1, MPI_REAL8, MPI_MAX, MPI_COMM_WORLD)

    correct = largest <= TOLERANCE
    if (job%rank == 0 .and. correct) then
      print '(a, i0, a, i0, a, es8.1)', 'Verified ', CELLS, ' cells after ', STEPS, &
        ' steps: the largest error is', largest
    else if (job%rank == 0) then
      write (error_unit, '(a, es8.1)') 'error: the result is wrong: the largest error is', largest
    end if
  end function

  ! Sends this rank's first and last cells to its neighbours, and receives theirs as its halos.
  ! MPI_Sendrecv cannot deadlock here, as a ring of MPI_Send calls can.
  subroutine exchange(part, u)
    type(part_type), intent(in) :: part
    real, intent(inout) :: u(0:)

    call MPI_Sendrecv(u(1), 1, MPI_REAL, part%left, 0, u(part%cells + 1), 1, MPI_REAL, part%right, 0, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    call MPI_Sendrecv(u(part%cells), 1, MPI_REAL, part%right, 0, u(0), 1, MPI_REAL, part%left, 0, &
                      MPI_COMM_WORLD, MPI_STATUS_IGNORE)
  end subroutine

end module
