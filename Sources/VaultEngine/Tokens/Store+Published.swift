import VaultCore
import VaultRemote
import VaultText

/// Whether other machines can get the keys that this copy has. What cannot be looked at counts as not there.
extension Store {
    /// None where git does not track the vault. A repository without remotes needs only a commit.
    func unpushedKeys(among names: [EntryName]) throws -> [EntryName] {
        guard !names.isEmpty, let git = setup.git(at: path), (try? git.stages())?.isEmpty != true else { return [] }
        guard let remotes = try? git.run(["remote"]) else { return names }
        let branch = try git.ask(["symbolic-ref", "--quiet", "--short", "HEAD"]) ?? "HEAD"
        let pushed = remotes.split(separator: .lineFeed).map {
            "refs/remotes/\(String(decoding: $0, as: UTF8.self))/\(branch)"
        }
        var missing = names
        for revision in pushed.isEmpty ? ["HEAD"] : ["@{upstream}"] + pushed where !missing.isEmpty {
            missing = keys(among: missing, lackingIn: try? git.run(["cat-file", "blob", "\(revision):./\(git.name)"]))
        }
        return missing
    }

    /// None where this copy has no remote.
    func unsyncedKeys(among names: [EntryName]) throws -> [EntryName] {
        guard !names.isEmpty, try remoteState.remote() != nil else { return [] }
        guard case .found(let bytes, _) = try? remoteStore().object.download() else { return names }
        return keys(among: names, lackingIn: bytes)
    }

    /// A protected field keeps its sealed bytes until it changes, so no passphrase is needed.
    private func keys(among names: [EntryName], lackingIn file: Bytes?) -> [EntryName] {
        guard let file, let copy = try? Merger(into: shared).open(ByteSource(file), mayAsk: false) else { return names }
        return names.filter { name in
            let keyID = { (vault: Vault) in try vault.entry(name)?.current()?["accessKeyId"] }
            return (try? keyID(copy) == keyID(shared.vault)) != true
        }
    }
}
