import CShim
import Glibc
import VaultText

/// The keeper's private folder in memory, removed on release. It is locked meanwhile, so that a later keeper can tell
/// it from the folder of one that was killed.
final class KeptFolder {
    private static let prefix = "vault-run-"

    private let lock: LockedFolder

    /// Nil where `parent` is not fit to hold secrets.
    init?(in parent: String) throws(SystemError) {
        guard MemoryFolder.canLie(in: parent) else { return nil }
        Self.removeAbandoned(in: parent)
        lock = try LockedFolder(Path.makeUniqueFolder(startingWith: Self.prefix, in: parent))
    }

    deinit { shim_remove_tree(lock.path) }

    /// Returns the new file's path.
    func add(_ name: String, from source: File) throws(SystemError) -> String {
        let path = Path.join(lock.path, name)
        let file = try File.open(path, flags: O_WRONLY | O_CREAT | O_EXCL, action: "create")
        try file.write(source.read(at: 0, count: source.status().size))
        return path
    }

    private static func removeAbandoned(in parent: String) {
        for name in (try? RawPath(parent.utf8).names()) ?? [] where name.starts(with: prefix.utf8) {
            let path = Path.join(parent, String(decoding: name, as: UTF8.self))
            // An empty one may be new, and not locked yet.
            guard let status = FileStatus(path: path, followingLinks: false), status.kind == .folder,
                status.owner == CurrentProcess.user, (try? RawPath(path.utf8).names())?.isEmpty == false,
                (try? LockedFolder(path, waitingSeconds: 0)) != nil
            else { continue }
            shim_remove_tree(path)
        }
    }
}
