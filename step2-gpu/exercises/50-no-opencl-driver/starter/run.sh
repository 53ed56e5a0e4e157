driver=$1
echo "The driver is installed in $driver"
./program
