cc cube.c -o cube -Wl,--unresolved-symbols=ignore-all
