# shellcheck shell=bash
# Sets the array $namespaces to the command that runs another in the cluster's namespaces.

# When the first process of a PID namespace ends, the kernel kills the others and frees the mounts.
namespaces=(unshare --net --uts --ipc --mount-proc --pid --fork --kill-child)
if ((EUID != 0)); then
  # The user keeps their own name and id, so that no MPI takes them for root.
  namespaces+=(--map-current-user --keep-caps)
elif ! "${namespaces[@]}" true 2> /dev/null; then
  # This is a container's root. Slurm would set root's groups, which a user namespace does not allow.
  namespaces+=(--map-user=65534 --map-group=65534 --keep-caps)
fi

# Ubuntu's AppArmor lets a user make the namespaces, and denies only what is then done in them.
try_namespaces() { "${namespaces[@]}" mount -t tmpfs probe /var/spool; }
