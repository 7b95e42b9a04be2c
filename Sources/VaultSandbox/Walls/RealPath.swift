import VaultLibc
import VaultSystem
import VaultText

/// Where a path leads, and by which links. A link matters twice: the sandbox needs it too, and may have made it.
struct RealPath {
    /// Absolute and free of links. It need not exist.
    private(set) var path: String
    private(set) var links: [(path: String, target: String)] = []
    /// The folders that a `..` led out of.
    private(set) var climbed: [String] = []

    init(_ given: String) throws(SystemError) {
        try self.init(Path.isAbsolute(given) ? given : Path.join(try Path.workingFolder(), given), below: "/")
    }

    /// `folder` is known to be real, so no link is looked for in it.
    init(_ given: String, below folder: String) throws(SystemError) {
        path = folder
        var rest = Self.parts(of: given)
        while let name = rest.popLast() {
            if name == ".." { climbed.append(path) }
            let next = name == ".." ? Path.folder(of: path) : Path.join(path, name)
            guard let target = Self.target(ofLink: next) else {
                path = next
                continue
            }
            guard links.count < 40 else { throw SystemError("follow", given, code: ELOOP) }
            links.append((next, target))
            if Path.isAbsolute(target) { path = "/" }
            rest += Self.parts(of: target)
        }
    }

    /// The last comes first.
    private static func parts(of path: String) -> [String] {
        path.utf8.split(separator: .slash).map { String(decoding: $0, as: UTF8.self) }.filter { $0 != "." }.reversed()
    }

    static func target(ofLink path: String) -> String? {
        withUnsafeTemporaryAllocation(of: CChar.self, capacity: Int(PATH_MAX)) { buffer in
            guard let start = buffer.baseAddress, case let count = readlink(path, start, buffer.count), count > 0 else {
                return nil
            }
            return String(decoding: UnsafeRawBufferPointer(start: start, count: count), as: UTF8.self)
        }
    }
}

extension String {
    /// Whether this real path is `folder`, or lies below it.
    func isWithin(_ folder: String) -> Bool {
        guard utf8.starts(with: folder.utf8) else { return false }
        return folder == "/" || (utf8.dropFirst(folder.utf8.count).first ?? .slash) == .slash
    }
}
