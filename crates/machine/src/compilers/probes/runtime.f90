! API is cuda or hip.
program runtime
  use iso_c_binding
  interface
    integer(c_int) function device_count(count) bind(c, name="APIGetDeviceCount")
      import
      integer(c_int) :: count
    end function
  end interface
  integer(c_int) :: count
  print *, device_count(count)
end program
