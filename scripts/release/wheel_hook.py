"""Puts the pith program in a wheel, as its command.

The release script names a program that it has built. An install from source
names none, and so builds one for this machine.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sysconfig
import tempfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

VERSION: str = os.environ.get("PITH_WHEEL_VERSION", "0.0.0.dev0")


class ProgramHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if "PITH_WHEEL_PROGRAM" in os.environ:
            program, command = os.environ["PITH_WHEEL_PROGRAM"], os.environ["PITH_WHEEL_COMMAND"]
            platform = os.environ["PITH_WHEEL_PLATFORM"]
            build_data["extra_metadata"] = {os.environ["PITH_WHEEL_NOTICES"]: "THIRD-PARTY-NOTICES.txt"}
        else:
            command = "pith.exe" if os.name == "nt" else "pith"
            program = self.compile(command)
            platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(shared_scripts={program: command}, tag=f"py3-none-{platform}", pure_python=False)

    def compile(self, command: str) -> str:
        if not shutil.which("go"):
            raise SystemExit("Building pith from source needs Go and a C compiler. A release's wheel needs neither.")
        self.scratch = tempfile.TemporaryDirectory()  # kept until the wheel is written
        program = os.path.join(self.scratch.name, command)
        subprocess.run(["go", "build", "-trimpath", "-ldflags=-s -w", "-o", program, "./cmd/pith"], cwd=self.root, check=True)
        return program
