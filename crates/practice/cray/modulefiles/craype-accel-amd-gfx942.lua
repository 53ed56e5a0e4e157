whatis("A simulation of Cray's target module for gfx942")
help([[Names the GPU to the stand-ins for cc, CC and ftn, which then link GTL.]])

setenv("CRAY_ACCEL_TARGET", "amd_gfx942")
