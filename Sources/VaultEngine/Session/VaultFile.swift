import VaultCore
import VaultSystem
import VaultText

/// The vault file at one path: reading it, and replacing it so that a crash leaves the old one or the new.
package struct VaultFile: Sendable {
    package let path: String

    package init(_ path: String) { self.path = path }

    package func read(anySize: Bool = false) throws(VaultError) -> (file: SealedFile, status: FileStatus) {
        let file: File
        do { file = try File.reading(path) } catch { throw error.isMissing ? .noVault(path: path) : .system(error) }
        let status = try system(file.status())
        let source = status.kind == .regular ? ByteSource(file, size: status.size) : try ByteSource(reading: file)
        do {
            return (try SealedFile(source, anySize: anySize), status)
        } catch {
            throw error == .notAVault && Self.looksLikePlaintext(source) ? .legacyPlaintext : error
        }
    }

    private static func looksLikePlaintext(_ source: ByteSource) -> Bool {
        guard let start = try? source.read(0..<min(source.size, 256)), !start.isEmpty else { return false }
        let marks: [Bytes] = [Bytes("bplist".utf8), [0xff, 0xfe], [0xfe, 0xff]]
        return marks.contains { start.starts(with: $0) } || start.allSatisfy { $0 >= 0x20 || $0.isASCIISpace }
    }

    /// Keeps other writers out until it is released.
    package func lock() throws(VaultError) -> Lock {
        let target = try system(Path.resolved(path))
        return Lock(path: path, name: Path.name(of: target), folder: try system(LockedFolder(Path.folder(of: target))))
    }

    /// Makes the file and its folders. It never overwrites.
    package func create(_ source: ByteSource) throws(VaultError) {
        try system(Path.makeFolders(Path.folder(of: Path.resolved(path))))
        try lock().create(source)
    }

    package struct Lock {
        fileprivate let path: String
        fileprivate let name: String
        fileprivate let folder: LockedFolder

        func create(_ source: ByteSource) throws(VaultError) {
            let staged = try stage(source, like: nil)
            do { try staged.create() } catch { throw error.isAlreadyThere ? .fileExists(path: path) : .system(error) }
        }

        /// Returns false, and changes nothing, if the file is no longer the one that was read: git takes no lock.
        /// `check` sees the staged file before it takes the vault's place.
        func replace(
            _ read: FileStatus, with source: ByteSource, keepingMode: Bool = true,
            check: (VaultFile) throws(VaultError) -> Void = { _ in }
        ) throws(VaultError) -> Bool {
            let staged = try stage(source, like: keepingMode ? read : nil)
            try check(VaultFile(staged.file.name))
            guard FileStatus(path: path) == read else { return false }
            try system(staged.replace())
            return true
        }

        private func stage(_ source: ByteSource, like original: FileStatus?) throws(VaultError) -> StagedFile {
            let staged = try system(StagedFile(for: name, in: folder, like: original))
            try source.write(to: staged.file)
            try system(staged.flush())
            return staged
        }
    }
}
