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
    private var pinned: [String] = []

    var count: Int { kinds.count }

    /// Shortest first, so each comes after those that it lies in. That is also the quickest order, since bubblewrap
    /// reads the paths of all earlier mounts again for each.
    var sorted: [(path: String, kind: Kind)] {
        kinds.sorted {
            $0.key.count == $1.key.count ? $0.key.lexicographicallyPrecedes($1.key) : $0.key.count < $1.key.count
        }
        .map { (String(decoding: $0.key, as: UTF8.self), $0.value) }
    }

    subscript(path: String) -> Kind? {
        get { kinds[Bytes(path.utf8)] }
        set { kinds[Bytes(path.utf8)] = newValue }
    }

    func kind(over path: String) -> Kind? { self[path] ?? (path == "/" ? nil : kind(over: Path.folder(of: path))) }

    func shows(_ path: String) -> Bool { [.readable, .writable].contains(kind(over: path)) }

    /// Whether the folder above `path` is the sandbox's own and writable, as its root is.
    func liesInScratch(_ path: String) -> Bool { [nil, .scratch].contains(kind(over: Path.folder(of: path))) }

    /// Adds the links that lead to `real`, where they are not shown already.
    mutating func addLinks(to real: RealPath) {
        for link in real.links where self[link.path] == nil && liesInScratch(link.path) {
            self[link.path] = .link(target: link.target)
        }
    }

    mutating func makeReadOnly(_ path: String) {
        if kind(over: path) == .writable, Path.exists(path) { self[path] = .readable }
        pin(path)
    }

    /// A mount cannot be renamed. Any other folder could be moved away with what is guarded in it, and then replaced.
    mutating func pin(_ path: String) { pinned.append(path) }

    mutating func hide(_ path: String) {
        guard shows(path), let status = FileStatus(path: path) else { return }
        self[path] = status.kind == .folder ? .blankFolder : .blankFile
        pin(path)
    }

    /// Drops what would show through a hidden folder, and links whose folder came to be shown. Pins are mounted
    /// last, so that none opens a part of a folder that became read-only after it.
    mutating func tidy(hidden: [String]) {
        for (path, kind) in sorted {
            let isCovered = hidden.contains { path != $0 && path.isWithin($0) }
            if case .link = kind, shows(Path.folder(of: path)) {
                self[path] = nil
            } else if isCovered {
                self[path] = nil
            }
        }
        for var path in pinned {
            while path != "/" {
                if self[path] == nil, kind(over: path) == .writable, Path.exists(path) { self[path] = .writable }
                path = Path.folder(of: path)
            }
        }
    }
}
