import VaultCore

/// What this machine remembers of the vault at one path. Failing to write it is no error: a runner's home may be read-only.
struct PathMemory {
    private(set) var known: KnownPath?
    private let path: String
    /// Nil for git's drivers, whose files are temporary.
    private let state: LocalState?

    init(of path: String, _ setup: Setup) throws {
        self.path = path
        state = setup.remembers ? LocalState(setup) : nil
        try readAgain()
    }

    mutating func readAgain() throws { known = try state?.known(path: path) }

    /// Returns false if state cannot be written.
    func remember(_ recipients: Recipients) -> Bool {
        state.map { (try? $0.remember(recipients)) != nil } ?? true
    }

    /// `forgettingHigher` is for a file that was replaced on purpose by one that may be older.
    mutating func remember(revisionOf vault: Vault, forgettingHigher: Bool = false) {
        if forgettingHigher { known = nil }
        // A pin lets another vault pass for one command. Only `trust` rebinds the path.
        guard let state, known == nil || known?.id == vault.id else { return }
        if (try? state.remember(vault, at: path, earlier: known)) != nil { known = KnownPath(vault, after: known) }
    }
}
