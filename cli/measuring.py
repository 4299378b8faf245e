"""`wordjudge eval` and `wordjudge calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from cli.options import Model, StrictnessOption
from cli.output import print_note, printable, progress

PairFiles = Annotated[
    list[Path], typer.Argument(metavar="PAIRS.csv...", help="Rows of picture, word, language, related.")
]


def evaluate(
    files: PairFiles,
    out: Annotated[
        Path | None, typer.Option(help="Write the rows here, with probability and verdict.")
    ] = None,
    strictness: StrictnessOption = "normal",
    model: Model = None,
) -> None:
    """Measure the judge on labelled pairs, by relatedness alone."""
    from judge.evaluation.runs import Evaluation

    evaluation = Evaluation(files, model, print_note, out)
    with progress("Looking at the pictures") as report:
        evaluation.look(report)
    width = max(len(str(file.name)) for file in files)
    typer.echo(f"{'':{width}}   pairs  score  95% interval  unrelated accepted  related rejected  unsure")
    for file, count, found in evaluation.measure(strictness):
        low, high = found.interval
        line = (
            f"{printable(file.name):{width}}  {count:6}  {found.score:5.1f}  {low:5.1f}-{high:<6.1f}  "
            f"{found.unrelated_accepted:17.1f}%  {found.related_rejected:15.1f}%  {found.unsure:5.1f}%"
        )
        typer.echo(line.replace("nan%", "  - ").replace("  nan-nan", "    -    ").replace(" nan ", "   - "))
    typer.echo(
        "The score is the share of related pairs above the threshold that passes 5% of unrelated ones."
    )
    typer.echo(f"Judge: {printable(evaluation.version)}, {strictness} strictness.")


def calibrate(files: PairFiles, model: Model = None) -> None:
    """Fit the judge's coefficients to labelled pairs, for a model other than the default."""
    from judge.evaluation.runs import Evaluation

    evaluation = Evaluation(files, model, print_note)
    with progress("Looking at the pictures") as report:
        evaluation.look(report)
    path = evaluation.calibrate()
    typer.echo(f"Calibrated. This model now uses {path}; delete that file to undo it.")
    typer.echo("Check it with `wordjudge eval` on pictures that are not in these files.")
