driver=$1
echo "The driver is installed in $driver"
icd=$(find "$driver" -name '*.icd')
export OCL_ICD_VENDORS=${icd%/*}
./program
