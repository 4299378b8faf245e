"""The teacher's commands: `quiz`, `mark` and `pupils`."""
