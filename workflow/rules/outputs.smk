# A job's outputs, with the flags that Snakemake needs on them.


def outputs(job):
    # Results appear by rename, so Snakemake need not delete them first, and a failure keeps them.
    kept = {path: update(path) for path in job.outputs}
    for path in job.captions:
        kept[path] = report(
            kept[path],
            caption="caption.rst",
            category="Figures" if path.startswith("figures/") else "Results",
            labels={"name": Path(path).stem},
        )
    return list(kept.values())
