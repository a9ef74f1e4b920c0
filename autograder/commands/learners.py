"""Commands for whoever learns alone."""

from typer import Typer

app = Typer()
