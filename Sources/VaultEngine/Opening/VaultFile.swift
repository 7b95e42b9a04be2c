import VaultCore
import VaultSystem
import VaultText

/// The vault file at one path: reading it, and replacing it so that a crash leaves the old one or the new.
package struct VaultFile: Sendable {
    package let path: String

    package init(_ path: String) { self.path = path }

    func read(anySize: Bool = false) throws -> (file: SealedFile, status: FileStatus) {
        guard let file = try File.readingIfPresent(path) else { throw VaultError.noVault(path: path) }
        let status = try file.status()
        let source = status.kind == .regular ? ByteSource(file, size: status.size) : try ByteSource(reading: file)
        do {
            return (try SealedFile(source, anySize: anySize), status)
        } catch VaultError.notAVault where Self.looksLikePlaintext(source) {
            throw VaultError.legacyPlaintext
        }
    }

    /// Throws what keeps the file from being a sealed vault. A salvageable one passes with `anySize`.
    package func requireSealed(anySize: Bool = false) throws { _ = try read(anySize: anySize) }

    package static func isSealed(_ bytes: Bytes) -> Bool { (try? SealedFile(ByteSource(bytes))) != nil }

    private static func looksLikePlaintext(_ source: ByteSource) -> Bool {
        guard let start = try? source.read(0..<min(source.size, 256)), !start.isEmpty else { return false }
        let marks: [Bytes] = [Bytes("bplist".utf8), [0xff, 0xfe], [0xfe, 0xff]]
        return marks.contains { start.starts(with: $0) } || start.allSatisfy { $0 >= 0x20 || $0.isASCIISpace }
    }

    /// Keeps other writers out until it is released.
    func lock() throws -> Lock {
        let target = try Path.resolved(path)
        return Lock(path: path, name: Path.name(of: target), folder: try LockedFolder(Path.folder(of: target)))
    }

    /// Makes the file and its folders. It never overwrites.
    func create(_ source: ByteSource) throws {
        try Path.makeFolders(Path.folder(of: Path.resolved(path)))
        try lock().create(source)
    }

    struct Lock {
        let path: String
        fileprivate let name: String
        fileprivate let folder: LockedFolder

        func create(_ source: ByteSource) throws {
            let staged = try stage(source, like: nil)
            do { try staged.create() } catch  where error.isAlreadyThere { throw VaultError.fileExists(path: path) }
        }

        /// Returns false, and changes nothing, if the file is no longer the one that was read: git takes no lock.
        /// `check` sees the staged file before it takes the vault's place.
        func replace(
            _ read: FileStatus, with source: ByteSource, keepingMode: Bool = true,
            check: (VaultFile) throws -> Void = { _ in }
        ) throws -> Bool {
            let staged = try stage(source, like: keepingMode ? read : nil)
            try check(VaultFile(staged.file.name))
            guard FileStatus(path: path) == read else { return false }
            try staged.replace()
            return true
        }

        /// As `replace`, or as `create` where there was no file.
        func put(_ source: ByteSource, over read: FileStatus?) throws -> Bool {
            if let read { return try replace(read, with: source) }
            try create(source)
            return true
        }

        private func stage(_ source: ByteSource, like original: FileStatus?) throws -> StagedFile {
            let staged = try StagedFile(for: name, in: folder, like: original)
            try source.write(to: staged.file)
            try staged.flush()
            return staged
        }
    }
}
