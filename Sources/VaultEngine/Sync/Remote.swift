import VaultCore
import VaultCrypto
import VaultRemote
import VaultSystem
import VaultText

/// Where one copy of a vault syncs to.
package struct Remote: Equatable, Sendable {
    package let location: ObjectLocation
    /// The entry that signs the requests. Without one, the `AWS_*` variables do.
    package let credentials: EntryName?

    package init(location: ObjectLocation, credentials: EntryName?) {
        self.location = location
        self.credentials = credentials
    }
}

/// What this machine remembers about the remote of the vault at one path.
package struct RemoteState: Sendable {
    /// Another program can come to answer at a store's address, so a probe does not hold for ever.
    private static let probeSeconds: Int64 = 86400

    private let setup: Setup
    private let id: Bytes32
    private let name: String

    /// The id keeps a later vault at the same path from inheriting the remote.
    package init(_ setup: Setup, path: String, id: Bytes32) {
        self.setup = setup
        self.id = id
        name = LocalState.name(forPath: path)
    }

    /// For the vault that `setup` finds. It needs no key.
    package init(_ setup: Setup) throws {
        let path = try setup.locateVault()
        self.init(setup, path: path, id: try VaultFile(path).read().file.id)
    }

    /// Nil also for a record that cannot be understood, which `set` then replaces.
    package func remote() throws -> Remote? {
        let lines = try lines(of: "remotes/")
        guard lines.count >= 2, lines[0] == id.hex, let location = try? ObjectLocation(lines[1]) else { return nil }
        return Remote(location: location, credentials: lines.count > 2 ? try EntryName(lines[2]) : nil)
    }

    package func set(_ remote: Remote?) throws {
        try save(remote.map { [id.hex, $0.location.description, $0.credentials?.text ?? ""] } ?? [], in: "remotes/")
    }

    /// The tag under which `store` was last seen to hold exactly `vault`.
    func tag(of vault: Vault, in store: RemoteStore) -> ETag? {
        guard let lines = try? lines(of: "synced/"), lines.dropLast() == [store.address, vault.digest.hex] else {
            return nil
        }
        return lines.last.flatMap(ETag.init)
    }

    /// Losing this costs only a download, so a failure is no error.
    func remember(_ tag: ETag, of vault: Vault, in store: RemoteStore) {
        guard setup.remembers, tag != self.tag(of: vault, in: store) else { return }
        try? save([store.address, vault.digest.hex, tag.text], in: "synced/")
        try? LocalState(setup).save("copies/" + name) { try vault.file.source.readAll() }
    }

    /// The sealed file that the store and this machine last both had. It shows who changed a section that cannot be opened.
    func lastCopy() -> ByteSource? {
        setup.stateFolder.flatMap { try? ByteSource(reading: File.reading(Path.join($0, "copies/" + name))) }
    }

    /// Whether `store` has lately been seen to refuse stale writes.
    func hasPassedProbe(_ store: RemoteStore) -> Bool {
        guard let lines = try? lines(of: "probed/"), lines.count == 2, lines[0] == store.address,
            let time = Int64(lines[1]).map(Timestamp.init)
        else { return false }
        return (0..<Self.probeSeconds).contains(setup.now().seconds - time.seconds)
    }

    func rememberProbe(of store: RemoteStore) {
        if setup.remembers { try? save([store.address, String(setup.now().seconds)], in: "probed/") }
    }

    /// The last sync that lost a race.
    func lastCrowd() -> (time: Timestamp, roundMilliseconds: Int)? {
        guard let numbers = try? lines(of: "crowds/").compactMap({ Int($0) }), numbers.count == 2 else { return nil }
        return (Timestamp(seconds: Int64(numbers[0])), numbers[1])
    }

    func rememberCrowd(at time: Timestamp, roundMilliseconds: Int) {
        if setup.remembers { try? save([String(time.seconds), String(roundMilliseconds)], in: "crowds/") }
    }

    private func lines(of folder: String) throws -> [String] {
        guard let path = setup.stateFolder.map({ Path.join($0, folder + name) }), Path.exists(path) else { return [] }
        let bytes = try File.reading(path).readAll(limit: 1 << 16)
        return bytes.split(separator: .lineFeed).map { String(decoding: $0, as: UTF8.self) }
    }

    private func save(_ lines: [String], in folder: String) throws {
        try LocalState(setup).save(folder + name) { lines.flatMap { Bytes($0.utf8) + [.lineFeed] } }
    }
}
