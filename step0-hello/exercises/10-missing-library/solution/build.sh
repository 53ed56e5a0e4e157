cc cube.c -o cube -lm
