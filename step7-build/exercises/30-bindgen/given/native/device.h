struct DeviceProperties {
    char name[64];
    int compute_units;
    unsigned long long memory_bytes;
};

// Fills in every field. The name ends in a NUL.
void describe_device(struct DeviceProperties* properties);
