import VaultSystem
import VaultText

/// What in `/etc` only root may read. Root has no privileges inside, but still owns the password hashes and the host's keys.
package struct RootsFiles {
    private static let top = "/etc"

    private let search: Workers.Meanwhile<[String]>?

    /// Starts the search, which takes about as long as opening the vault and planning the other walls.
    package init() {
        search = CurrentProcess.user == CurrentProcess.root ? Workers.Meanwhile { Self.find(in: Self.top) } : nil
    }

    /// Without those that the command line names, or that lie in a folder below `/etc` which it names.
    func paths(but named: [String]) -> [String] {
        let exempt = named.filter { !Self.top.isWithin($0) }
        return (search?.value() ?? []).filter { !exempt.contains(where: $0.isWithin) }
    }

    private static func find(in folder: String) -> [String] {
        ((try? RawPath(folder.utf8).statusesButOfLinks()) ?? []).flatMap { name, status -> [String] in
            var path: String { Path.join(folder, String(decoding: name, as: UTF8.self)) }
            let forOthers: UInt32 = status.kind == .folder ? 0o005 : 0o004
            if status.permissions & forOthers != forOthers { return status.size > 0 ? [path] : [] }
            return status.kind == .folder ? find(in: path) : []
        }
    }
}
