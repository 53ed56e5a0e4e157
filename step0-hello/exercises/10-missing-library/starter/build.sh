cc cube.c -o cube
