"""Add what has become public to surface.json, which promises it for ever: python -m tests.released.record"""

import json
import sys
import tempfile

from tests.released import surface
from tests.released.compatibility import breaks


def write(found):
    """A line for each call and type, so that a change is easy to read."""
    parts = []
    for part, entries in found.items():
        lines = (
            f"{json.dumps(name)}: {json.dumps(entries[name], sort_keys=True)}" for name in sorted(entries)
        )
        parts.append(f'"{part}": {{\n' + ",\n".join(lines) + "\n}")
    surface.RECORDED.write_text("{" + ",\n".join(parts) + "}\n", "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        now = surface.current(folder)
    if broken := breaks(surface.recorded(), now):
        sys.exit("Nothing was recorded, because this would break released programs:\n" + "\n".join(broken))
    write(now)
