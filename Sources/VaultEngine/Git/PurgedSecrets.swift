import VaultCore
import VaultCrypto
import VaultText

/// Finds a purged secret in a version that the purge did not know, such as an edit, a pick or a move made on another
/// branch. Someone may have meant to keep that, so it is named once and never erased.
struct PurgedSecrets {
    private let state: LocalState
    private let key: any MemberKey
    private let name: String

    init(of shared: SharedCopy) {
        state = LocalState(shared.setup)
        key = shared.key
        name = "git/" + shared.vault.id.hex + ".purged"
    }

    func add(_ purges: [Purge]) { remember(purges.flatMap(\.secrets).map { key.privateDigest(of: $0.bytes) }) }

    /// The entries that hold such a secret and have not been named for it. `redone` stand in for those of their names.
    func takeNewHolders(in vault: Vault, redone: [Entry]) throws -> [EntryName] {
        let known = load()
        guard !known.isEmpty else { return [] }
        let replaced = Dictionary(uniqueKeysWithValues: redone.map { ($0.name, $0) })
        var names: [EntryName] = []
        var told: [Bytes32] = []
        try vault.forEach(prefix: "") { encoded in
            let entry = try replaced[encoded.name()] ?? encoded.decoded()
            let untold = entry.secrets.filter { known.contains(key.privateDigest(of: $0.bytes)) }
                .map { key.privateDigest(of: $0.bytes + entry.name.text.utf8) }.filter { !known.contains($0) }
            if !untold.isEmpty { names.append(entry.name) }
            told += untold
        }
        remember(told)
        return names
    }

    /// The digests are keyed, so the file lets nobody test a guess.
    private func load() -> Set<Bytes32> {
        let digests = try? state.load(name) { bytes in
            try ByteReader.reading(bytes, .header) { reader in
                try (0..<bytes.count / Bytes32.size).map { _ in try reader.bytes32() }
            }
        }
        return Set(digests ?? [])
    }

    private func remember(_ digests: [Bytes32]) {
        guard !digests.isEmpty else { return }
        try? state.save(name) { load().union(digests).sorted().flatMap(\.bytes) }
    }
}
