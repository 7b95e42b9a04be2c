import VaultCore
import VaultEngine
import VaultSystem
import VaultText

extension ProjectFolder {
    /// The folders at and below `top` that have a `vault.yaml`, in the order of their paths. Hidden folders, links and
    /// installed packages are passed over.
    package static func all(below top: String, setup: Setup) -> [ProjectFolder] {
        var found: [ProjectFolder] = []
        var pending = [RawPath(top.utf8)]
        while let folder = pending.popLast() {
            let names = (try? folder.names()) ?? []
            if names.contains(Bytes(ProjectFile.name.utf8)) { found.append(ProjectFolder(folder.text, setup: setup)) }
            for name in names.reversed() where name.first != UInt8(ascii: ".") && name != Bytes("node_modules".utf8) {
                let child = folder.appending(name)
                if (try? child.status(followingLinks: false))?.kind == .folder { pending.append(child) }
            }
        }
        return found
    }

    /// Kubernetes, Helm and Ansible have files of this name too. Ours has a line that starts with one of our keys.
    package var isOfAnotherProgram: Bool {
        guard (try? read()) == nil, let lines = try? text().split(separator: .lineFeed) else { return false }
        return !lines.contains { line in ProjectFile.topKeys.contains { line.starts(with: ($0 + ":").utf8) } }
    }

    /// The other projects that take their secrets from the same vault, as far as they lie below it.
    func neighbours() throws -> [ProjectFolder] {
        let store = try store()
        return Self.all(below: Path.folder(of: store.path), setup: setup).filter {
            !Self.isSame($0.path, path) && !$0.isOfAnotherProgram && $0.share(store)
        }
    }

    /// Every entry that some variable of some environment is read from, as far as this key can tell.
    func entriesInUse() throws -> Set<EntryName> {
        Set(try resolve(read().environments, shared: true).flatMap(\.variables).flatMap(\.targets).map(\.name))
    }
}
