import VaultSystem
import VaultText

/// The command line that makes bubblewrap build the walls, and the descriptors that it names.
///
/// It asks for no mount that it can do without, since bubblewrap reads the table of all mounts again for each.
struct Bubblewrap {
    private static let largestCopy = 4096

    private(set) var arguments: [String]
    private(set) var files: [Int32: File] = [:]

    init(_ walls: Walls, files contents: [(path: String, content: Bytes)]) throws {
        guard let bwrap = walls.trustedPath.find(program: "bwrap") else { throw SandboxError.noBubblewrap }
        arguments = [bwrap] + ["user", "pid", "ipc", "net", "uts", "cgroup-try"].map { "--unshare-" + $0 }
        arguments += ["--die-with-parent", "--new-session", "--as-pid-1", "--cap-drop", "ALL"]
        try add(walls.mounts, copying: walls.versionFiles)
        arguments += ["--proc", "/proc", "--dev", "/dev"]
        // Root needs no privilege to change the kernel's settings there.
        if CurrentProcess.user == CurrentProcess.root { arguments += ["--remount-ro", "/proc"] }
        let program = try showOwnProgram(within: walls)
        for file in contents {
            arguments += ["--perms", "0600", "--file", descriptor(of: try File.secretInput(file.content)), file.path]
        }
        arguments += ["--chdir", walls.workingFolder, "--", program, Confinement.insideCommand]
    }

    private mutating func add(_ mounts: Mounts, copying copied: [String]) throws(SystemError) {
        let (sorted, nothing) = (mounts.sorted, try File.reading("/dev/null"))
        // A folder is closed as early as it can be: after the last mount in it.
        let blankFolders = Dictionary(grouping: sorted.filter { $0.kind == .blankFolder }.map(\.path)) { folder in
            sorted.lastIndex { $0.path.isWithin(folder) }
        }
        for (index, (path, kind)) in sorted.enumerated() {
            switch kind {
            // Anywhere but in the sandbox's own memory, a copy would be written over the file itself.
            case .readable where copied.contains(path) && mounts.liesInScratch(path): addCopy(of: path)
            case .readable: arguments += ["--ro-bind", path, path]
            case .writable: arguments += ["--bind", path, path]
            case .scratch where mounts.liesInScratch(path): arguments += ["--dir", path]
            case .scratch, .blankFolder: arguments += ["--tmpfs", path]
            case .blankFile: arguments += ["--ro-bind-data", descriptor(of: nothing), path]
            case .link(let target): arguments += ["--symlink", target, path]
            }
            for folder in blankFolders[index] ?? [] { arguments += ["--remount-ro", folder] }
        }
    }

    private mutating func addCopy(of path: String) {
        if let status = FileStatus(path: path), status.kind == .regular, status.size <= Self.largestCopy,
            let file = try? File.reading(path)
        {
            arguments += ["--perms", "0444", "--file", descriptor(of: file), path]
        } else {
            arguments += ["--ro-bind", path, path]
        }
    }

    /// Returns its path inside, where it is read-only.
    private mutating func showOwnProgram(within walls: Walls) throws -> String {
        let (outside, inside) = (try CurrentProcess.executablePath(), Provisions.folder + "/vault")
        guard !walls.showsReadOnly(outside) else { return outside }
        arguments += ["--ro-bind", outside, inside]
        return inside
    }

    private mutating func descriptor(of file: File) -> String {
        let number = FirstProcess.Descriptor.firstFree + Int32(files.count)
        files[number] = file
        return String(number)
    }
}
