program hello
end program
