// What the host code needs from the GPU. Each function throws std::runtime_error if a call fails.
#pragma once
#include <string>
#include <vector>

namespace device {

// The MPI extensions that say whether an MPI can read this vendor's GPU memory.
extern const std::vector<const char*> AWARENESS_QUERIES;

// Gives the ranks of a node its GPUs in turn, and returns a description of this rank's.
std::string select(int local_rank);

float* allocate(int count);
void release(float* memory);

// Both copies wait for the kernels that are already queued.
void upload(float* to, const float* from, int count);
void download(float* to, const float* from, int count);

// Queues one time step, and returns at once.
void launch_diffuse(const float* u, float* next, int cells, float rate);

// Waits for all queued work.
void synchronize();

}  // namespace device
