driver=$1
echo "The driver is installed in $driver"
export LD_LIBRARY_PATH=$driver/lib:$driver/etc/OpenCL/vendors
./program
