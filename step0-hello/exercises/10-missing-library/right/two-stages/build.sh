cc -c cube.c
cc cube.o -lm -o cube
