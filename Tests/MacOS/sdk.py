"""Lets the Linux toolchain type-check Swift for macOS, against Apple's own C headers, which come with Zig.

The standard library is the Linux one, rebuilt from its textual interface. Nothing that it makes can be run.
"""

import hashlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import ziglang

TARGET = "x86_64-apple-macos15.0"
ZIG = Path(ziglang.__path__[0])
STANDARD_MODULES = ["Swift", "SwiftOnoneSupport", "_Concurrency", "_StringProcessing", "Synchronization"]
# A Mac has these, but their interfaces are not to be had. They are empty here.
ABSENT_MODULES = ["Foundation", "Dispatch", "Testing"]
HEADERS = """errno fcntl unistd stdlib stdio string signal spawn termios poll pthread dirent pwd time netinet/in
    arpa/inet sys/stat sys/socket sys/un sys/uio sys/wait sys/mman sys/resource sys/file sys/ioctl sys/mount""".split()
OVERLAY = Path(__file__).with_name("Darwin.swift")


class SDK:
    """A folder with all that `swiftc` needs. It is made again only when this recipe or the compiler changes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.swiftc = [
            *("swiftc", "-target", TARGET, "-sdk", f"{folder}/sdk", "-resource-dir", f"{folder}/swift"),
            *("-module-cache-path", f"{folder}/cache", "-Xfrontend", "-disable-objc-interop"),
        ]
        compiler = subprocess.run(["swiftc", "-print-target-info"], check=True, capture_output=True).stdout
        recipe = Path(__file__).read_bytes() + OVERLAY.read_bytes() + compiler + (ZIG / "__init__.py").read_bytes()
        self.version = hashlib.sha256(recipe).hexdigest()
        stamp = folder / self.version
        if not stamp.exists():
            print("Preparing the macOS headers and standard library, which takes a minute.", flush=True)
            shutil.rmtree(folder, ignore_errors=True)
            self.add_headers()
            self.add_standard_library(Path(re.search(r'"runtimeResourcePath": "(.*)"', compiler.decode())[1]))
            self.add_module("Darwin", OVERLAY)
            (folder / "Empty.swift").touch()
            for name in ABSENT_MODULES:
                self.add_module(name, folder / "Empty.swift")
            stamp.touch()

    def add_headers(self) -> None:
        include = self.folder / "sdk/usr/include"
        shutil.copytree(ZIG / "lib/libc/include/any-darwin-any", include)
        (include / "all.h").write_text("".join(f"#include <{name}.h>\n" for name in HEADERS))
        (include / "module.modulemap").write_text('module Darwin [system] { header "all.h" export * }\n')

    def add_standard_library(self, linux: Path) -> None:
        for name in STANDARD_MODULES:
            text = next((linux / f"linux/{name}.swiftmodule").glob("*-linux-gnu.swiftinterface")).read_text()
            for old, new in [
                (r"-target \S+-linux-gnu", f"-target {TARGET}"),
                (r"-library-level api", "-disable-availability-checking"),
                (r"@backDeployed\([^)]*\)|(?m:^import Glibc.*)", ""),
                (r"_swift_stdlib_gettid\(\)", "Swift.UInt32(0)"),
            ]:
                text = re.sub(old, new, text)
            self.module_file(name, "swiftinterface").write_text(text)
        for name in ["shims", "clang"]:
            (self.folder / "swift" / name).symlink_to(linux / name)

    def add_module(self, name: str, source: Path) -> None:
        options = ["-emit-module", "-parse-as-library", "-module-name", name]
        command = [*self.swiftc, *options, source, "-o", self.module_file(name, "swiftmodule")]
        # On success it only warns that this is no real SDK.
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            sys.exit(result.stderr)

    def module_file(self, name: str, kind: str) -> Path:
        folder = self.folder / f"swift/macosx/{name}.swiftmodule"
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"x86_64-apple-macos.{kind}"
