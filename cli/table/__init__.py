"""The full-screen table. Importing this package is cheap: Textual loads only when a game opens."""

from cli.table.launch import run_table

__all__ = ["run_table"]
