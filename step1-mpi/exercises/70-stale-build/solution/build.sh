folder=build/$(mpicc -show | cksum | cut -d ' ' -f 1)
mkdir -p "$folder"

# -nt means "is newer than".
if [[ ! $folder/hello.o -nt hello.c ]]; then
  mpicc -c hello.c -o "$folder/hello.o"
fi
mpicc "$folder/hello.o" -o hello
