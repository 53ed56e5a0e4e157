unset LD_LIBRARY_PATH
./app
