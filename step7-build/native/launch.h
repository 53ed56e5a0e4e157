// All that Rust knows of the device. bindgen reads this, and each backend has a file that defines it.
#ifdef __cplusplus
extern "C" {
#endif

struct Report {
    char device[256];         // the one that was chosen, once one was
    const char* failed_call;  // null if all went well
    int code;                 // what that call returned
    const char* message;      // the runtime's words for the code; null if it has none
    int driver_version;       // CUDA's; 0 where there is no driver
};

// Has a kernel write the squares of 0 ... count - 1, and copies them to `values`.
// A platform or device of -1 leaves the choice open. Only OpenCL has platforms.
void run_squares(int platform, int device, int* values, int count, struct Report* report);

#ifdef __cplusplus
}
#endif
