"""check.py FOLDER: finds, on Linux, what would not compile on a Mac. It keeps its work in FOLDER.

It type-checks every module, and compiles and links the C for both processors. Tests, and files that import Foundation,
Dispatch or Testing, are checked only for their imports. A module is checked again only after a change.
"""

import hashlib
import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

from sdk import ABSENT_MODULES, SDK, ZIG

# Nothing can type-check Swift for Linux on arm64 here, but the C is checked for it too.
C_TARGETS = {"x86_64-macos.15.0": "Darwin", "aarch64-macos.15.0": "Darwin", "aarch64-linux-gnu.2.36": "Linux"}
# Package.swift leaves these out on a Mac.
LINUX_ONLY = {"vault-broker", "CSandbox", "CCurl"}
IMPORTS_ABSENT_MODULE = re.compile(rf"^\s*import ({'|'.join(ABSENT_MODULES)})$", re.MULTILINE)
IMPORTS_LINUX_MODULE = re.compile(r"^import (Glibc|FoundationEssentials)$", re.MULTILINE)
FROM_UNCHECKED_FILE = "allowing deserialization"
DIAGNOSTIC = re.compile(r"^(\S.*?):\d+(?::\d+)?: (error|warning): (.*)$", re.MULTILINE)


@dataclass
class Module:
    name: str
    kind: str
    folder: Path
    dependencies: list[str]

    def files(self, pattern: str, system: str = "Darwin") -> list[Path]:
        other = "Linux" if system == "Darwin" else "Darwin"
        return sorted(path for path in self.folder.rglob(pattern) if other not in path.parent.parts)


def output(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def kind(target: dict) -> str:
    return "Tests" if target["type"] == "test" else target["module_type"]


def modules(work: Path) -> list[Module]:
    """Each comes after those that it imports."""
    described = json.loads(output("swift", "package", "--scratch-path", f"{work}/plan", "describe", "--type", "json"))
    found = {
        each["name"]: Module(each["name"], kind(each), Path(each["path"]), each.get("target_dependencies", []))
        for each in described["targets"]
        if each["name"] not in LINUX_ONLY
    }
    for module in found.values():
        module.dependencies = [name for name in module.dependencies if name not in LINUX_ONLY]
    order = TopologicalSorter({name: module.dependencies for name, module in found.items()})
    return [found[name] for name in order.static_order()]


def headers(module: Module, work: Path) -> Path:
    """A folder from which Swift can import a module of C. A library's headers are this machine's, copied."""
    folder = work / "headers" / module.name
    shutil.rmtree(folder, ignore_errors=True)
    if module.kind == "ClangTarget":
        folder.mkdir(parents=True)
        lines = "".join(f'header "{path.resolve()}" ' for path in module.files("include/*.h"))
        (folder / "module.modulemap").write_text(f"module {module.name} {{ {lines}export * }}\n")
        return folder
    shutil.copytree(module.folder, folder)
    for name in re.findall(r"#include <(.*)\.h>", "".join(path.read_text() for path in module.files("*.h"))):
        header = next(Path(word) for word in included_by(name) if word.endswith(f"/{name}.h"))
        shutil.copy2(header, folder)
        if header.with_suffix("").is_dir():
            shutil.copytree(header.with_suffix(""), folder / name)
    return folder


def included_by(name: str) -> list[str]:
    return output("clang", "-M", "-include", f"{name}.h", "-x", "c", "/dev/null").split()


def check_c(module: Module, work: Path) -> list[str]:
    faults = []
    for target, system in C_TARGETS.items():
        command = [ZIG / "zig", "cc", "-target", target, "-Wall", "-Wextra", "-Werror", "-I", module.folder / "include"]
        # No library is here in its form for macOS, so C that needs one is only compiled.
        command += ["-c"] if module.dependencies else ["-shared", "-Wl,-z,defs"]
        command += [f"-I{work}/headers/{name}" for name in module.dependencies]
        command += [*module.files("*.c", system), "-o", work / f"{module.name}-{target}"]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            faults.append(f"for {target}:\n{result.stderr}")
    return faults


def check_swift(module: Module, swiftc: list[str], work: Path) -> list[str]:
    sources = module.files("*.swift")
    unchecked = {str(path) for path in sources if IMPORTS_ABSENT_MODULE.search(path.read_text())}
    product = work / f"modules/{module.name}.swiftmodule"
    product.unlink(missing_ok=True)
    # With errors allowed, a module is still made for those above it when some of its files cannot be checked.
    command = [*swiftc, "-Xfrontend", "-experimental-allow-module-with-compiler-errors", "-diagnostic-style", "llvm"]
    command += ["-swift-version", "6", "-package-name", "vault", "-module-name", module.name, "-wmo", "-emit-module"]
    command += [] if any(path.name == "main.swift" for path in sources) else ["-parse-as-library"]
    result = subprocess.run([*command, *sources, "-o", product], capture_output=True, text=True, check=False)
    faults = [
        line[0]
        for line in DIAGNOSTIC.finditer(result.stderr)
        if line[3].startswith("no such module") or not (line[1] in unchecked or line[3].startswith(FROM_UNCHECKED_FILE))
    ]
    if not faults and (not product.exists() or result.returncode != 0):
        return [result.stderr]
    if unchecked and not faults:
        print(f"  {len(unchecked)} of its {len(sources)} files need a Mac for more than their imports")
    return list(dict.fromkeys(faults))


def check_imports(module: Module) -> list[str]:
    return [
        f"{path}: error: macOS has no {found[1]}"
        for path in module.files("*.swift")
        for found in IMPORTS_LINUX_MODULE.finditer(path.read_text())
    ]


def check_the_check(swiftc: list[str], work: Path) -> None:
    """A call that only Linux has must be found, even beside a file whose errors are passed over."""
    folder = work / "canary"
    folder.mkdir(exist_ok=True)
    (folder / "A.swift").write_text("import Foundation\nfunc unchecked() -> Data { Data() }\n")
    (folder / "B.swift").write_text("import VaultLibc\nfunc shared() { _ = sched_getcpu() }\n")
    faults = check_swift(Module("Canary", "SwiftTarget", folder, []), swiftc, work)
    if len(faults) != 1 or "sched_getcpu" not in faults[0]:
        sys.exit(f"The check is broken: of a Linux-only call it said {faults}")


def stop_at(faults: list[str], module: Module) -> None:
    if faults:
        sys.exit("\n".join([*faults, f"{module.name} would not compile for macOS."]))


def main() -> None:
    work = Path(sys.argv[1]).resolve()
    sdk = SDK(work / "toolchain")
    (work / "modules").mkdir(exist_ok=True)
    swiftc = [*sdk.swiftc, "-I", f"{work}/modules"]
    versions = {}
    for module in modules(work):
        if module.kind == "Tests":
            stop_at(check_imports(module), module)
            continue
        inputs = [sdk.version, Path(__file__).read_text(), *(versions[name] for name in module.dependencies)]
        inputs += [f"{path} {path.read_bytes()}" for path in sorted(module.folder.rglob("*")) if path.is_file()]
        versions[module.name] = hashlib.sha256("\n".join(inputs).encode()).hexdigest()
        if module.kind != "SwiftTarget":
            swiftc += ["-I", str(headers(module, work))]
        stamp = work / f"modules/{module.name}.checked"
        if module.kind == "SystemLibraryTarget" or (stamp.exists() and stamp.read_text() == versions[module.name]):
            continue
        print(module.name, flush=True)
        stamp.unlink(missing_ok=True)
        stop_at(check_c(module, work) if module.kind == "ClangTarget" else check_swift(module, swiftc, work), module)
        stamp.write_text(versions[module.name])
    check_the_check(swiftc, work)
    print("All that can be checked for macOS compiles.")


if __name__ == "__main__":
    main()
