import VaultCore
import VaultCrypto
import VaultSystem

/// A vault file that was found and opened with the user's key. Nothing has judged yet whether it is the right one.
struct UnlockedFile {
    let setup: Setup
    let file: VaultFile
    var identity: Identity
    var vault: Vault
    /// Nil after a write, until the file is read again.
    var status: FileStatus?
    /// What this machine knows of the vault.
    var known: KnownVault?

    /// `anySize` takes a file that was cut short or added to.
    init(_ file: VaultFile, _ setup: Setup, anySize: Bool = false, known: (Bytes32) throws -> KnownVault?) throws {
        let (sealed, status) = try Self.read(file, setup, anySize: anySize)
        self.setup = setup
        self.file = file
        self.status = status
        self.known = try known(sealed.id)
        identity = try KeyFinder(setup: setup, file: sealed, known: self.known).identity()
        do { vault = try Self.open(sealed, as: identity, setup: setup, known: self.known) } catch VaultError.locked(
            .notAMember)
        {
            let isKnown = (try? self.known?.recipients().roster.member(identity.key.publicKey)) != nil
            throw VaultError.locked(isKnown ? .notInThisCopy : .notAMember)
        }
    }

    /// The file as it is now, opened with the same key.
    func readAgain() throws -> UnlockedFile {
        let (sealed, status) = try file.read()
        guard sealed.id == vault.id else { throw VaultError.untrusted(.otherVaultAtPath) }
        var next = self
        next.status = status
        next.known = try LocalState(setup).known(id: sealed.id)
        next.vault = try Self.open(sealed, as: identity, setup: setup, known: next.known)
        return next
    }

    /// Opens another copy of this vault, and checks all but whether it is to be trusted. The signatures of
    /// `checked` are known to be good.
    func open(copy sealed: SealedFile, with key: any MemberKey, after checked: Roster? = nil) throws -> Vault {
        guard sealed.id == vault.id else { throw VaultError.untrusted(.differentVaults) }
        return try Self.open(
            sealed, as: Identity(key: key), setup: setup, known: known,
            rosters: [vault.roster] + (checked.map { [$0] } ?? []))
    }

    /// Those that the user gave: the key's own, and `VAULT_ID`.
    func pins() throws -> [Bytes32] { try Self.pins(identity, setup) }

    private static func read(_ file: VaultFile, _ setup: Setup, anySize: Bool) throws -> (SealedFile, FileStatus) {
        do { return try file.read(anySize: anySize) } catch VaultError.damaged(let damage) {
            let isText = (try? setup.git(at: file.path)?.convertsLineEnds()) == true
            throw VaultError.damaged(isText ? .convertedByGit : damage)
        }
    }

    private static func pins(_ identity: Identity, _ setup: Setup) throws -> [Bytes32] {
        var pins: [Bytes32] = []
        if let pin = identity.pin { pins.append(pin) }
        if let pin = try setup.pin() { pins.append(pin) }
        return pins
    }

    /// Opens with the key, or with one that it replaced.
    private static func open(
        _ sealed: SealedFile, as identity: Identity, setup: Setup, known: KnownVault?, rosters: [Roster] = []
    ) throws -> Vault {
        var verified = try pins(identity, setup)
        if let known { verified.append(known.head) }
        verified += rosters.map(\.head)
        do {
            return try Vault(sealed, key: identity.key, verified: verified)
        } catch VaultError.locked(.notAMember) {
            let rosters = rosters + [try? known?.recipients().roster].compactMap { $0 }
            guard let earlier = rosters.flatMap({ $0.predecessors(of: identity.key) }).first(where: sealed.hasSlot)
            else { throw VaultError.locked(.notAMember) }
            return try Vault(sealed, key: earlier, verified: verified)
        }
    }
}
