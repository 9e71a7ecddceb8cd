# isopach run STUDY.yaml -- --profile slurm
# Each rule sets its own memory and time, which double on a retry. docs/sweeps.md has the rest.
executor: slurm
jobs: 100
max-threads: 8
retries: 2
latency-wait: 60
keep-going: true
# Jobs are short, and the plugin would wait 40 seconds before it first looks.
slurm-init-seconds-before-status-checks: 10
