! Fortran's bindings reach device memory too.
program sum_on_device
  use iso_c_binding
  use mpi
  implicit none
  interface
    integer(c_int) function hipMalloc(address, bytes) bind(c, name="hipMalloc")
      import
      type(c_ptr) :: address
      integer(c_size_t), value :: bytes
    end function
  end interface
  type(c_ptr) :: address
  integer, pointer :: on_device
  integer :: total, error

  call MPI_Init(error)
  if (hipMalloc(address, 4_c_size_t) /= 0) error stop "no memory"
  call c_f_pointer(address, on_device)
  call MPI_Allreduce(3, on_device, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  call MPI_Allreduce(MPI_IN_PLACE, on_device, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  call MPI_Allreduce(on_device, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  print "(a, i0)", "The total is ", total
  call MPI_Finalize(error)
end program
