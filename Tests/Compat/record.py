"""record.py VERSION BINARY [SYMBOLS]: records a release's side in `releases/VERSION`. Give it only a released binary.

The frozen machine is made once and never again. To cover more, add to steps.txt and record again.
"""

import sys
from pathlib import Path

import api
import commands
import machine
import steps
from release import HERE, Release

if __name__ == "__main__":
    release = Release(HERE / "releases" / sys.argv[1])
    binary = Path(sys.argv[2]).resolve()
    if not release.machine.exists():
        machine.freeze(binary, release)
    release.save("commands.json", commands.describe(binary))
    release.save("answers.json", steps.record(binary, release))
    if len(sys.argv) > 3:
        release.save("api.json", api.describe(Path(sys.argv[3])))
