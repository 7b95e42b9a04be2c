import VaultLibc
import VaultText

/// Paths and folders. Paths are split by bytes, because a combining mark after a `/` joins it as one `Character`.
package enum Path {
    package static func join(_ folder: String, _ name: String) -> String {
        folder.utf8.last == .slash ? folder + name : folder + "/" + name
    }

    package static func folder(of path: String) -> String {
        guard let index = path.utf8.lastIndex(of: .slash) else { return "." }
        return index == path.startIndex ? "/" : String(decoding: path.utf8[..<index], as: UTF8.self)
    }

    package static func name(of path: String) -> String {
        guard let index = path.utf8.lastIndex(of: .slash) else { return path }
        return String(decoding: path.utf8[path.utf8.index(after: index)...], as: UTF8.self)
    }

    package static func isAbsolute(_ path: String) -> Bool { path.utf8.first == .slash }

    package static func workingFolder() throws(SystemError) -> String {
        try text(getcwd(nil, 0), "find", "the working folder")
    }

    /// The path from the root, with the name itself left as it is even where it is a symlink.
    package static func absolute(_ path: String) throws(SystemError) -> String {
        var rest = path.utf8[...]
        while rest.starts(with: "./".utf8) { rest = rest.dropFirst(2) }
        let whole = isAbsolute(path) ? path : join(try workingFolder(), String(decoding: rest, as: UTF8.self))
        var previous = UInt8.nul
        var isPlain = true
        for byte in folder(of: whole).utf8 {
            if previous == .slash, byte == .slash || byte == UInt8(ascii: ".") { isPlain = false }
            previous = byte
        }
        guard !isPlain else { return whole }
        var parts: [Substring.UTF8View] = []
        for part in whole.utf8.split(separator: .slash) where !part.elementsEqual(".".utf8) {
            // Dropping "name/.." is only right where the name is not a symlink.
            let leavesFolder = part.elementsEqual("..".utf8) && parts.last?.elementsEqual("..".utf8) == false
            if leavesFolder, FileStatus(path: joined(parts), followingLinks: false)?.kind == .folder {
                parts.removeLast()
            } else {
                parts.append(part)
            }
        }
        return joined(parts)
    }

    private static func joined(_ parts: [Substring.UTF8View]) -> String {
        parts.reduce("/") { join($0, String(decoding: $1, as: UTF8.self)) }
    }

    /// Follows the name through symlinks to the file that a write must replace, which need not exist yet.
    package static func resolved(_ path: String) throws(SystemError) -> String {
        var path = path
        for _ in 0..<40 {
            guard FileStatus(path: path, followingLinks: false)?.kind == .link else { return path }
            var buffer = [CChar](repeating: 0, count: Int(PATH_MAX) + 1)
            try systemCall("follow", path) { readlink(path, &buffer, Int(PATH_MAX)) }
            let target = try text(strdup(buffer), "follow", path)
            path = isAbsolute(target) ? target : join(folder(of: path), target)
        }
        throw SystemError("follow", path, code: ELOOP)
    }

    package static func exists(_ path: String) -> Bool { FileStatus(path: path, followingLinks: false) != nil }

    /// The first `name` in `folder`, an absolute path, or in a folder above it.
    package static func nearest(_ name: String, from folder: String) -> String? {
        var current = folder
        while true {
            let candidate = join(current, name)
            if exists(candidate) { return candidate }
            if current.utf8.count <= 1 { return nil }
            current = Self.folder(of: current)
        }
    }

    /// Makes the folder and those above it, for their owner alone. See `File.adoptOwner(of:)` for who that is.
    package static func makeFolders(_ path: String) throws(SystemError) {
        guard FileStatus(path: path) == nil else { return }
        let parent = folder(of: path)
        if parent != path { try makeFolders(parent) }
        do {
            try systemCall("create", path) { mkdir(path, 0o700) }
            if CurrentProcess.user == CurrentProcess.root, let above = FileStatus(path: parent) {
                try File.open(path, flags: O_RDONLY | O_DIRECTORY | O_NOFOLLOW).adoptOwner(of: above)
            }
        } catch {
            guard error.isAlreadyThere else { throw error }
        }
        // A file flushed into a new folder is only as durable as the folder's own name.
        try? File.open(parent, flags: O_RDONLY | O_DIRECTORY).synchronize()
    }

    /// Makes a folder for this user alone, with a name that nobody could have guessed.
    static func makeUniqueFolder(startingWith prefix: String, in parent: String) throws(SystemError) -> String {
        var template = Array(join(parent, prefix + "XXXXXX").utf8CString)
        try systemCall("create a folder in", parent) { mkdtemp(&template) == nil ? -1 : 0 }
        return try text(strdup(template), "create a folder in", parent)
    }

    package static func remove(_ path: String) throws(SystemError) {
        try systemCall("remove", path) { unlink(path) == -1 && errno != ENOENT ? -1 : 0 }
    }

    /// A name that shows only the extension of `name`, for programs that go by it.
    package static func anonymousName(like name: String, otherwise standard: String = "") -> String {
        let parts = Self.name(of: name).utf8.split(separator: UInt8(ascii: "."))
        guard let suffix = parts.dropFirst().last?.prefix(while: \.isASCIIAlphanumeric).prefix(12), !suffix.isEmpty
        else { return "secret" + standard }
        return "secret." + String(decoding: suffix, as: UTF8.self)
    }

    /// Takes over a C string that the caller must free.
    static func text(
        _ pointer: UnsafeMutablePointer<CChar>?, _ action: String, _ subject: String
    ) throws(SystemError) -> String {
        guard let pointer else { throw SystemError(action, subject, code: errno) }
        defer { free(pointer) }
        guard let text = String(validatingCString: pointer) else { throw SystemError(action, subject, code: EILSEQ) }
        return text
    }
}
