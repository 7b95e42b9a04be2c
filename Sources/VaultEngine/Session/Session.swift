import VaultCore
import VaultCrypto
import VaultSystem

/// One vault, opened with one user's key and found trustworthy. The command line and the library both work through
/// it. It is not thread-safe.
package final class Session {
    package enum Mode: Sendable {
        case normal
        /// Leaves a removed signer or a fork to the merge that follows. Nothing may be read from such a session.
        case merging
        /// Takes a file of the wrong size.
        case salvaging
        /// Skips the rules of trust, for the command that asks the user instead. Pins still count.
        case untrusted
    }

    package let setup: Setup
    package let file: VaultFile
    package internal(set) var vault: Vault
    package internal(set) var identity: Identity
    let mode: Mode
    let state: LocalState
    /// Nil after a write, until the file is read again.
    var status: FileStatus?
    var knownPath: KnownPath?
    var known: KnownVault?
    var verdict = Trust.Verdict()
    /// Keys that opened another copy, after a change of passphrase elsewhere.
    var otherKeys: [KeyPair] = []
    var local: LocalVault?
    /// Held only as long as the session, so that one command asks once.
    var protection = ProtectionCache()
    private var notices: [Notice] = []

    package init(_ setup: Setup, mode: Mode = .normal) throws(VaultError) {
        (self.setup, self.mode, state) = (setup, mode, LocalState(setup))
        file = VaultFile(try setup.locateVault())
        // State is read first: a writer that finishes in between must not make the file look old.
        knownPath = mode == .untrusted || !setup.remembers ? nil : try state.known(path: file.path)
        let (sealed, status) = try file.read(anySize: mode == .salvaging)
        known = mode == .untrusted ? try? state.known(id: sealed.id) : try state.known(id: sealed.id)
        identity = try KeyFinder(setup: setup, file: sealed, known: known).identity()
        vault = try Self.open(sealed, as: identity, setup: setup, known: known)
        self.status = status
        try assess()
    }

    package var path: String { file.path }
    package var key: KeyPair { identity.key }
    /// The newest roster known: the file's, or a later one that this machine has seen.
    package var team: Team { verdict.newerTeam ?? vault.team }
    package var member: Member? { team.roster.member(key.publicKey) ?? vault.roster.member(key.publicKey) }

    /// Reads the file again if another process has replaced it. This costs one `stat` otherwise.
    package func refresh() throws(VaultError) {
        if local?.isCurrent == false { local = nil }
        guard status == nil || FileStatus(path: path) != status else { return }
        if setup.remembers { knownPath = try state.known(path: path) }
        let (sealed, status) = try file.read()
        guard sealed.id == vault.id else { throw .untrusted(.otherVaultAtPath) }
        known = try state.known(id: sealed.id)
        let earlier = (vault, verdict)
        vault = try Self.open(sealed, as: identity, setup: setup, known: known)
        do { try assess() } catch {
            (vault, verdict) = earlier
            throw error
        }
        self.status = status
    }

    package func pins() throws(VaultError) -> [Bytes32] { try Self.pins(identity, setup) }

    private static func pins(_ identity: Identity, _ setup: Setup) throws(VaultError) -> [Bytes32] {
        var pins: [Bytes32] = []
        if let pin = identity.pin { pins.append(pin) }
        if let pin = try setup.pin() { pins.append(pin) }
        return pins
    }

    /// Opens with the key, or with one that it replaced.
    static func open(
        _ sealed: SealedFile, as identity: Identity, setup: Setup, known: KnownVault?, roster: Roster? = nil
    ) throws(VaultError) -> Vault {
        var verified = try pins(identity, setup)
        if let known { verified.append(known.head) }
        if let roster { verified.append(roster.head) }
        do {
            return try Vault(sealed, key: identity.key, verified: verified)
        } catch .locked(.notAMember) {
            let rosters = [roster, try? known?.team().roster].compactMap { $0 }
            guard let earlier = rosters.flatMap({ $0.predecessors(of: identity.key) }).first(where: sealed.hasSlot)
            else {
                throw .locked(.notAMember)
            }
            return try Vault(sealed, key: earlier, verified: verified)
        }
    }

    private func assess() throws(VaultError) {
        var trust = Trust(key: key.publicKey)
        trust.pins = try pins()
        trust.isBoundToVault = identity.isBoundToVault || mode == .untrusted
        (trust.path, trust.known) = (knownPath, mode == .untrusted ? nil : known)
        verdict = try trust.assess(vault, forMerge: mode == .merging)
        guard mode != .untrusted else { return }
        if mode != .merging {
            if verdict.isBehindRevocation { notice(.behindRevocation) }
            if verdict.isOlderRevision, let knownPath, Git(file: path, variables: setup.variables) == nil {
                notice(.olderRevision(found: vault.revision, seen: knownPath.revision))
            }
        }
        remember(roster: verdict.bringsNewRoster, revision: !verdict.isOlderRevision)
    }

    /// State that cannot be written is no error: a CI runner's home may be read-only.
    func remember(roster: Bool, revision: Bool) {
        guard setup.remembers else { return }
        if roster { try? state.remember(vault.team) }
        // A pin lets another vault pass for one command. Only `trust` rebinds the path.
        guard revision, knownPath == nil || knownPath?.id == vault.id else { return }
        if (try? state.remember(vault, at: path, earlier: knownPath)) != nil {
            knownPath = KnownPath(id: vault.id, revision: vault.revision)
        }
    }

    /// Tells the user once.
    func notice(_ notice: Notice) {
        guard !notices.contains(notice) else { return }
        notices.append(notice)
        setup.interaction.notice(notice)
    }

    /// The newest roster that this machine has seen, whether or not the file agrees with it.
    package var knownRoster: Roster? { try? known?.team().roster }

    /// Accepts the file on this machine.
    package func trust() throws(VaultError) { try state.accept(vault, at: path) }
}
