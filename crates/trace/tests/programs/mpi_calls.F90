! One program for Fortran's three bindings. With the argument "wrong", it sends reals to integers.
program calls
#if defined(USE_MPI_F08)
  use mpi_f08
  implicit none
  type(MPI_Datatype) :: sent, pair
  type(MPI_Request) :: requests(3)
  type(MPI_Comm) :: reversed
  type(MPI_Errhandler) :: handler
#else
#if defined(USE_MPI)
  use mpi
  implicit none
#else
  implicit none
  include 'mpif.h'
#endif
  integer :: sent, pair, requests(3), reversed, handler
#endif
  integer :: rank, other, ierror, i
  integer, asynchronous :: out(4) = 0, in(4)
  logical :: done = .false.
  character(len=8) :: argument

  call get_command_argument(1, argument)
  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  other = 1 - rank
  sent = MPI_INTEGER
  if (argument == 'wrong') sent = MPI_REAL
  call MPI_Comm_get_errhandler(MPI_COMM_WORLD, handler, ierror)
  if (handler /= MPI_ERRORS_ARE_FATAL) error stop 'the error handler has changed'
  if (argument == 'fatal') call MPI_Send(out, 1, sent, 2, 0, MPI_COMM_WORLD, ierror) ! fatal

  call MPI_Comm_split(MPI_COMM_WORLD, 0, other, reversed, ierror)
  if (rank == 0) call MPI_Send(out, 1, sent, 0, 0, reversed, ierror) ! Send
  if (rank == 1) call MPI_Recv(in, 1, MPI_INTEGER, MPI_ANY_SOURCE, 0, reversed, MPI_STATUS_IGNORE, ierror)
  call MPI_Comm_free(reversed, ierror)

  call MPI_Type_contiguous(2, sent, pair, ierror)
  call MPI_Type_commit(pair, ierror)
  call MPI_Irecv(in, 2, MPI_INTEGER, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, requests(1), ierror)
  call MPI_Isend(out, 1, pair, other, 1, MPI_COMM_WORLD, requests(2), ierror) ! Isend
  call MPI_Type_free(pair, ierror)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, ierror)

  call MPI_Irecv(in, 1, MPI_INTEGER, MPI_ANY_SOURCE, 2, MPI_COMM_WORLD, requests(1), ierror) ! Test
  call MPI_Isend(out, 1, sent, other, 2, MPI_COMM_WORLD, requests(2), ierror)
  do while (.not. done)
    call MPI_Test(requests(1), done, MPI_STATUS_IGNORE, ierror)
  end do
  call MPI_Waitany(2, requests, i, MPI_STATUS_IGNORE, ierror)

  in = rank + 1
  call MPI_Allreduce(MPI_IN_PLACE, in, 4, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierror)
  if (any(in /= 3)) error stop 'the sum is wrong'
  call MPI_Finalize(ierror)
end program
