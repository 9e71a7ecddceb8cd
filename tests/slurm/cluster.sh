#!/usr/bin/env bash
# Runs a command beside a one-node Slurm of its own. Both live in private namespaces, with only a
# loopback network, so they cannot reach a Slurm that is already here, and nothing outlives them.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
private=(unshare --mount --net --uts --ipc --pid --mount-proc --kill-child)

if [ $$ != 1 ] || [ "${1:-}" != --inside ]; then
    if ! "${private[@]}" true 2>/dev/null; then
        echo "Skipped the Slurm tests: they need Linux namespaces, and root to make them."
        exit 0
    fi
    for program in slurmctld slurmd munged ip; do
        if ! command -v $program >/dev/null; then
            echo "$program is missing: apt-get install slurm-wlm munge iproute2" >&2
            exit 1
        fi
    done
    exec "${private[@]}" bash "$0" --inside "$@"
fi
shift

unset "${!SLURM_@}" "${!SBATCH_@}"
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # with 127.0.0.1 alone, Slurm's look-ups find no address
mount -t tmpfs -o mode=755 tmpfs /run
mount -t tmpfs -o mode=755 tmpfs /etc/slurm  # the plugin's inner srun looks only here
mkdir /run/munge /run/slurm

echo CgroupPlugin=cgroup/v1 >/etc/slurm/cgroup.conf
cat >/etc/slurm/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
StateSaveLocation=/run/slurm/state
SlurmdSpoolDir=/run/slurm/spool
SlurmctldLogFile=/run/slurm/slurmctld.log
SlurmdLogFile=/run/slurm/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MinJobAge=3600
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=32000
PartitionName=main Nodes=ALL Default=YES State=UP
CONF

mungekey --create --keyfile /run/munge/key
munged --force --key-file /run/munge/key --log-file /run/munge/log --seed-file /run/munge/seed
slurmctld
slurmd
for _ in $(seq 60); do
    [ "$(sinfo --noheader --format=%T 2>/dev/null)" = idle ] && break
    sleep 0.5
done
if [ "$(sinfo --noheader --format=%T)" != idle ]; then
    tail /run/slurm/*.log >&2
    exit 1
fi
ISOPACH_TEST_CLUSTER=1 "$@"
