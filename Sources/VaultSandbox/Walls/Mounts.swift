import VaultSystem
import VaultText

/// The file system that a sandbox sees. Nothing is there unless it is listed, and the deepest mount over a path decides.
struct Mounts {
    enum Kind: Equatable {
        case readable, writable
        /// A new, empty folder in memory.
        case scratch
        /// Empty and read-only, over something that must not be seen.
        case blankFolder, blankFile
        case link(target: String)
    }

    /// By bytes, since two spellings of one Unicode name are two files.
    private var kinds: [Bytes: Kind] = [:]

    /// Each comes after those that it lies in.
    var sorted: [(path: String, kind: Kind)] {
        kinds.sorted { $0.key.lexicographicallyPrecedes($1.key) }.map {
            (String(decoding: $0.key, as: UTF8.self), $0.value)
        }
    }

    subscript(path: String) -> Kind? {
        get { kinds[Bytes(path.utf8)] }
        set { kinds[Bytes(path.utf8)] = newValue }
    }

    func kind(over path: String) -> Kind? { self[path] ?? (path == "/" ? nil : kind(over: Path.folder(of: path))) }

    func shows(_ path: String) -> Bool { [.readable, .writable].contains(kind(over: path)) }

    /// Adds the links that lead to `real`, where they are not shown already.
    mutating func addLinks(to real: RealPath) {
        for link in real.links where self[link.path] == nil && [nil, .scratch].contains(kind(over: link.path)) {
            self[link.path] = .link(target: link.target)
        }
    }

    mutating func makeReadOnly(_ path: String) {
        guard kind(over: path) == .writable, Path.exists(path) else { return }
        self[path] = .readable
        pinFolders(above: path)
    }

    mutating func hide(_ path: String) {
        guard shows(path), let status = FileStatus(path: path) else { return }
        self[path] = status.kind == .folder ? .blankFolder : .blankFile
        pinFolders(above: path)
    }

    /// Drops what would show through a hidden folder, and links whose folder came to be shown.
    mutating func tidy(hidden: [String]) {
        for (path, kind) in sorted {
            let isCovered = hidden.contains { path != $0 && path.isWithin($0) }
            if case .link = kind, shows(Path.folder(of: path)) {
                self[path] = nil
            } else if isCovered {
                self[path] = nil
            }
        }
    }

    /// A mount cannot be renamed. Any other folder could be moved away with what is guarded in it, and then replaced.
    private mutating func pinFolders(above path: String) {
        var folder = Path.folder(of: path)
        while self[folder] == nil, kind(over: folder) == .writable {
            self[folder] = .writable
            folder = Path.folder(of: folder)
        }
    }
}
