import VaultSystem
import VaultText

/// The command line that makes bubblewrap build the walls, and the descriptors that it names.
struct Bubblewrap {
    private static let program = Provisions.folder + "/vault"

    private(set) var arguments: [String]
    private(set) var files: [Int32: File] = [:]

    init(_ walls: Walls, files contents: [(path: String, content: Bytes)]) throws {
        guard let bwrap = walls.trustedPath.find(program: "bwrap") else { throw SandboxError.noBubblewrap }
        arguments = [bwrap] + ["user", "pid", "ipc", "net", "uts", "cgroup-try"].map { "--unshare-" + $0 }
        arguments += ["--die-with-parent", "--new-session", "--as-pid-1", "--cap-drop", "ALL"]
        let mounts = walls.mounts.sorted
        for (path, kind) in mounts {
            switch kind {
            case .readable: arguments += ["--ro-bind", path, path]
            case .writable: arguments += ["--bind", path, path]
            case .scratch, .blankFolder: arguments += ["--tmpfs", path]
            case .blankFile: arguments += ["--ro-bind-data", try descriptor(holding: []), path]
            case .link(let target): arguments += ["--symlink", target, path]
            }
        }
        for (path, kind) in mounts where kind == .blankFolder { arguments += ["--remount-ro", path] }
        arguments += [
            "--proc", "/proc", "--dev", "/dev", "--ro-bind", try CurrentProcess.executablePath(), Self.program,
        ]
        // Root needs no privilege to change the kernel's settings there.
        if CurrentProcess.user == CurrentProcess.root { arguments += ["--remount-ro", "/proc"] }
        for file in contents {
            arguments += ["--perms", "0600", "--file", try descriptor(holding: file.content), file.path]
        }
        arguments += ["--chdir", walls.workingFolder, "--", Self.program, Confinement.insideCommand]
    }

    private mutating func descriptor(holding content: Bytes) throws(SystemError) -> String {
        let number = FirstProcess.Descriptor.firstFree + Int32(files.count)
        files[number] = try File.secretInput(content)
        return String(number)
    }
}
