"""mpi4py's objects and buffers, on 2 ranks. The argument names the case."""

import sys
from array import array

from mpi4py import MPI

case = sys.argv[1]
comm = MPI.COMM_WORLD.Dup()
rank, other = comm.rank, 1 - comm.rank

requests = [comm.isend({"step": step}, other, tag=step) for step in range(3)]
assert [comm.recv(tag=step)["step"] for step in range(3)] == [0, 1, 2]
for request in requests:
    request.wait()
assert comm.allreduce(rank + 1) == 3 and comm.allgather("x" * rank) == ["", "x"]
assert comm.bcast([rank], root=1) == [1]

sent = array("f" if case == "wrong" else "i", [0, 0])
received = array("i", [1, 1])
pending = comm.Irecv(received)
comm.Send(sent, other)  # Send
pending.Wait()
assert list(received) == [0, 0]

if case == "deadlock":
    comm.recv(source=other)  # recv
