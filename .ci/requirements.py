"""Prints an extra's requirements, or with `oldest` the least version of each dependency."""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())["project"]
extras = project["optional-dependencies"]
for name in sys.argv[1:]:
    if name == "oldest":
        for requirement in (*project["dependencies"], *extras["cluster"]):
            print(requirement.split(",")[0].replace(">=", "=="))
    else:
        print(*extras[name], sep="\n")
