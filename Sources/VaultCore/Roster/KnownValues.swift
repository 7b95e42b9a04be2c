import VaultText

/// The values, current and earlier, that someone could read before they lost access.
final class KnownValues {
    /// One way in which a value got out.
    private struct Leak {
        /// What the member has left. Nil after a removal.
        let remaining: Access?
        let whereabouts: Whereabouts
    }

    private let vault: Vault
    private let exposure: Exposure
    private let past: PastReading?
    /// By the hash of a value. Two values with one hash would only mark an entry too many.
    private lazy var leaks: [Int: [Leak]] = gather()

    init(in vault: Vault, by exposure: Exposure, past: PastReading?) {
        self.past = past
        self.vault = vault
        self.exposure = exposure
    }

    func whereabouts(of head: Version, in entry: Entry) -> Whereabouts? {
        for value in entry.comparableSecrets(of: head) {
            let hash = value.hashOfBytes
            let leak = (leaks[hash, default: []] + pastLeaks(of: hash)).first {
                $0.remaining?.role(in: entry.name.text.utf8) == nil
            }
            if let leak { return leak.whereabouts }
        }
        return nil
    }

    private func pastLeaks(of hash: Int) -> [Leak] {
        guard let loss = exposure.losses.last, let names = past?.names[hash] else { return [] }
        return names.sorted().filter { loss.after?.access.role(in: $0.text.utf8) == nil }.map {
            leak(by: loss, under: $0, after: .nowhere)
        }
    }

    private func leak(by loss: MemberStep, under name: EntryName, after elsewhere: Whereabouts.Elsewhere) -> Leak {
        var before = exposure.epochs.whereabouts(since: loss.link - 1)
        before.elsewhere = elsewhere.joined(with: exposure.epochs.grantedFolder(around: name))
        return Leak(remaining: loss.after?.access, whereabouts: before)
    }

    private func gather() -> [Int: [Leak]] {
        var leaks: [Int: [Leak]] = [:]
        // A damaged page must not stop a look at one sound entry. Whatever goes through all entries reports it.
        try? vault.forEach(prefix: "") { encoded in
            let entry = try encoded.decoded()
            for version in entry.versions {
                let found = self.leaks(of: version, in: entry)
                for key in found.isEmpty ? [] : version.valueHashes {
                    let known = leaks[key] ?? []
                    leaks[key] = known + found.filter { leak in !known.contains { $0.remaining == leak.remaining } }
                }
            }
        }
        return leaks
    }

    private func leaks(of version: Version, in entry: Entry) -> [Leak] {
        let whereabouts = exposure.epochs.whereabouts(of: version.rotation.epoch)
        return exposure.losses(of: whereabouts, under: entry.name).map {
            leak(by: $0, under: entry.name, after: whereabouts.elsewhere)
        }
    }
}

extension Field {
    /// The value without a last line end, and the password in it if it is a URL. Everyone knows a switch or a blank.
    package var comparableValues: [Bytes] {
        var value = value
        while value.last == .lineFeed || value.last == .carriageReturn { value.removeLast() }
        guard value.count > 5 || !["", "true", "false", "null"].contains(String(decoding: value, as: UTF8.self)) else {
            return []
        }
        return [value] + (URLText.password(in: value).map { [$0] } ?? [])
    }
}

extension Version {
    /// Of all that a reader of this version has learned, and that could be another entry's secret.
    var valueHashes: [Int] {
        content?.fields.filter { !$0.isPublic && !$0.isBookkeeping }.flatMap(\.comparableValues).map(\.hashOfBytes)
            ?? []
    }
}

extension Entry {
    /// What to look for in other entries, to learn whether the secret of `head` is there too.
    func comparableSecrets(of head: Version) -> [Bytes] {
        guard let content = head.content, case let fields = content.secretFields else { return [] }
        guard fields.count > 1 else { return fields.flatMap(\.comparableValues) }
        // Among several fields, one that stayed when the secret was last changed is an id or a port.
        let replaced = versions.compactMap(\.content).filter { !content.keepsSecret(of: $0) }
        return fields.filter { field in !replaced.contains { $0[field.name] == field.value } }
            .flatMap(\.comparableValues)
    }
}

extension Bytes {
    /// An array would be hashed a byte at a time.
    var hashOfBytes: Int {
        var hasher = Hasher()
        withUnsafeBytes { hasher.combine(bytes: $0) }
        return hasher.finalize()
    }
}
