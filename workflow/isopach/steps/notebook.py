"""Run one step's notebook with papermill."""

import sys
import tempfile

import papermill
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpec
from jupyter_core.utils import run_sync

from isopach.files.plain import replacing
from isopach.home import HOME
from isopach.study import layout
from isopach.study.results import Results


class _OwnKernel(AsyncKernelManager):
    """This very interpreter, whatever kernels the machine has registered."""

    @property
    def kernel_spec(self) -> KernelSpec:
        launch = ["-P", "-Xfrozen_modules=off", "-m", "ipykernel_launcher", "-f"]
        quiet = "--HistoryManager.enabled=False"
        return KernelSpec(argv=[sys.executable, *launch, "{connection_file}", quiet])


def run(results: Results, name: str) -> None:
    path = results.folder / layout.notebook(name)
    # Private sockets, since kernels that start together race for ports. A socket's path is short.
    with tempfile.TemporaryDirectory(dir="/tmp") as private, replacing(path) as scratch:
        kernel = _OwnKernel(transport="ipc", ip=f"{private}/k", connection_file=f"{private}/k.json")
        try:
            papermill.execute_notebook(
                HOME / layout.notebook(name),
                scratch,
                parameters={"folder": ".."},
                cwd=path.parent,
                progress_bar=False,
                request_save_on_cell_execute=False,
                km=kernel,
            )
        finally:
            if kernel.has_kernel:
                run_sync(kernel.shutdown_kernel)(now=True)
