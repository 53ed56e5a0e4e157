driver=$1
echo "The driver is installed in $driver"
export OCL_ICD_VENDORS=/etc/OpenCL/vendors
./program
