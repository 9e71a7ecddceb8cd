# The jobs of a sweep, as `isopach sweep` has planned them: prepare_*, batch_* and summary.

from isopach.sweep.setup import prepare

run = prepare(config)


rule all:
    input:
        [job.stamp for job in run.jobs],
        [job.outputs for job in run.jobs],


include: "jobs.smk"
