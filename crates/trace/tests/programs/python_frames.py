# Calls MPICH through ctypes, which like mpi4py releases Python's lock, and which every Python has.
import ctypes
import sys
import time

ctypes.CDLL("libmpich.so.12", ctypes.RTLD_GLOBAL)
mpi = ctypes.CDLL(None)
WORLD, BYTE, PROC_NULL = 0x44000000, 0x4C00010D, -1


def échanger(destination):
    for _ in range(100):
        mpi.MPI_Send(None, 0, BYTE, PROC_NULL, 0, WORLD)
    mpi.MPI_Send(None, 0, BYTE, destination, 0, WORLD)  # send


def crash():
    yield ctypes.string_at(8)  # crash


mpi.MPI_Init(None, None)
échanger(PROC_NULL)
if sys.argv[1] == "send":
    échanger(5)
elif sys.argv[1] == "crash":
    list(crash())
else:
    print("sleeping", flush=True), time.sleep(1000)  # sleep
