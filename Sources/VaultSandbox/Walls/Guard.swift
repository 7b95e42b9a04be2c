import VaultSystem

/// A path that must lead to the same thing after a run as before it.
struct Guard {
    /// Only what exists can be mounted.
    enum IfMissing { case skip, makeFile, makeFolder }

    let path: String
    let ifMissing: IfMissing
    /// Otherwise it is only kept from being moved.
    let isReadOnly: Bool

    init(_ path: String, ifMissing: IfMissing = .skip, isReadOnly: Bool = true) {
        (self.path, self.ifMissing, self.isReadOnly) = (path, ifMissing, isReadOnly)
    }
}

extension Mounts {
    /// Afterwards nothing on the way to a guarded path can be changed from inside, or else this has thrown.
    /// `isExempt` is asked of real paths.
    mutating func apply(_ guards: [Guard], in project: String, isExempt: (String) -> Bool) throws {
        var links: [String] = []
        for item in guards {
            guard let real = try? RealPath(item.path) else {
                links.append(item.path)
                continue
            }
            links += real.links.map(\.path)
            if isExempt(real.path) { continue }
            guard real.path != project || !item.isReadOnly else {
                throw SandboxError.cannotGuard(item.path, cause: "it is the project's own folder")
            }
            for folder in real.climbed where !isExempt(folder) {
                try apply(Guard(folder, ifMissing: .makeFolder, isReadOnly: false))
            }
            try apply(Guard(real.path, ifMissing: item.ifMissing, isReadOnly: item.isReadOnly))
        }
        for link in links {
            guard kind(over: link) != .writable else {
                throw SandboxError.cannotGuard(link, cause: "it is a symbolic link, which the command could replace")
            }
            pin(Path.folder(of: link))
        }
    }

    /// Where this user cannot make `path`, its folder's owner could change that from inside.
    mutating func closeFolder(around path: String, after error: SystemError) throws(SystemError) {
        guard error.isAboutPath || error.isReadOnlyFileSystem else { throw error }
        var folder = Path.folder(of: path)
        while folder != "/", !Path.exists(folder) { folder = Path.folder(of: folder) }
        makeReadOnly(folder)
    }

    private mutating func apply(_ real: Guard) throws(SystemError) {
        if kind(over: real.path) == .writable, !Path.exists(real.path) {
            guard real.ifMissing != .skip else { return }
            do throws(SystemError) {
                try Path.makeFolders(real.ifMissing == .makeFolder ? real.path : Path.folder(of: real.path))
                if real.ifMissing == .makeFile { _ = try File.creating(real.path) }
            } catch {
                if !error.isAlreadyThere { return try closeFolder(around: real.path, after: error) }
            }
        }
        if real.isReadOnly { makeReadOnly(real.path) } else { pin(real.path) }
    }
}
