"""What the notebooks call to show a step's results."""

from IPython.display import Image, Markdown, display

from isopach.study import layout
from isopach.study.results import Results


def show_figures(results: Results, notebook: str) -> None:
    """Display the figures that belong to a notebook, each over its caption."""
    tasks = results.study.tasks()
    captions = results.study.validation.captions() if notebook == "validation" else {}
    for task in filter(None, map(tasks.get, results.study.step_notebooks()[notebook])):
        captions |= task.figures
    for name, caption in captions.items():
        display(Image(results.folder / layout.figure(name), width=900), Markdown(caption))
