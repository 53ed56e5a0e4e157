// A stand-in for device.cu and device.hip that uses the CPU, so that their host code can run here.
// As on a GPU, a launch is only queued. It runs at the next copy or synchronize.
#include <algorithm>
#include <functional>

#include "device.h"

namespace device {

const std::vector<const char*> AWARENESS_QUERIES = {"stand_in_query"};
static std::vector<std::function<void()>> queue;

std::string select(int) { return "a stand-in"; }
float* allocate(int count) { return new float[count](); }
void release(float* memory) { delete[] memory; }

void synchronize() {
    for (auto& kernel : queue) kernel();
    queue.clear();
}

void upload(float* to, const float* from, int count) {
    synchronize();
    std::copy_n(from, count, to);
}

void download(float* to, const float* from, int count) { upload(to, from, count); }

void launch_diffuse(const float* u, float* next, int cells, float rate) {
    queue.push_back([=] {
        for (int i = 1; i <= cells; i++) next[i] = u[i] + rate * (u[i - 1] - 2 * u[i] + u[i + 1]);
    });
}

}  // namespace device

// Plays the MPI's answer to "are you GPU-aware?".
extern "C" int stand_in_query() { return getenv("STAND_IN_SAYS_NO") == nullptr; }
