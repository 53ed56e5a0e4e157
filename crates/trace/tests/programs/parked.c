// Waits on a semaphore that nothing posts, or with an argument that a timer's handler does.
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

static sem_t semaphore;

static void post(int signal) {
    (void)signal;
    sem_post(&semaphore);
}

int main(int argc, char** argv) {
    (void)argv;
    // Only a process that makes a recorded call is watched. OpenCL also leaves idle threads behind.
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    clFinish(clCreateCommandQueueWithProperties(context, device, NULL, NULL));

    sem_init(&semaphore, 0, 0);
    signal(SIGALRM, post);
    if (argc > 1) alarm(2);
    sem_wait(&semaphore);  // wait
}
