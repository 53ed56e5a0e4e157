// The names and texts of the errors that a program is likely to meet.
void run() {
    for (int code : {0, 1, 2, 3, 4, 9, 12, 13, 17, 21, 34, 35, 46, 98, 100, 101, 200, 201, 209, 214, 217, 218, 222, 301, 400, 500, 600,
                     700, 701, 702, 704, 705, 709, 710, 712, 713, 715, 716, 719, 720, 800, 801, 999, 997})
        show("runtime", (cudaError_t)code);
    for (int code : {0, 1, 2, 3, 4, 34, 100, 101, 200, 201, 209, 217, 218, 301, 400, 500, 600, 700, 701, 704, 705, 709, 710, 716, 719, 801, 999})
        show("driver", (CUresult)code);
    for (int code = 0; code < 8; code++) show("nccl", (ncclResult_t)code);
}
