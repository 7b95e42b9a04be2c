import VaultCore
import VaultEngine
import VaultSystem

enum GitMergeDriverCommand: Command {
    static var name: String { "git merge-driver" }
    static var operands: String { "BASE OURS THEIRS" }
    static var help: Help { Help(summary: "Merge for git, into OURS", isHidden: true) }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let paths = try arguments.texts()
        let sources = try [paths[0], paths[2]].map { try ByteSource(reading: File.reading($0)) }
        do {
            let session = try Session(context.driverSetup(for: paths[1]), mode: .merging)
            let theirs = try session.openCopy(sources[1], mayAsk: false)
            try requireDescent(from: sources[0], of: theirs, session)
            switch try session.merge(theirs, consent: false) {
            case .merged(let merge):
                MergeReport(merge, context).tellOfFork()
                try MergeReport.requireNoConflict(in: merge.vault, context)
            case .needsConsent(let merge):
                MergeReport(merge, context).explainConsent()
                throw Failure(
                    .untrusted, "this merge needs your consent",
                    hint: "If those changes are good, run `vault merge --yes`.")
            }
        } catch VaultError.locked(let reason) {
            throw Failure(.locked, VaultError.locked(reason).description, hint: "Finish the merge with `vault merge`.")
        }
        return .done
    }

    /// A merge only ever adds history. It cannot take one commit out, or take one without those before it.
    private static func requireDescent(from source: ByteSource, of theirs: Vault, _ session: Session) throws {
        guard source.size > 0 else { return }
        let base: Vault
        do { base = try session.openCopy(source, mayAsk: false) } catch .locked, .legacyPlaintext, .notAVault {
            // Both sides open, so the base is from before this key joined, or before the file was sealed.
            return
        }
        guard try session.vault.contains(base), try theirs.contains(base) else {
            throw Failure(
                .conflict, "a vault cannot take this revert or cherry-pick: one side lacks the commit's history",
                hint: "Abort it. `vault restore` undoes a change, and `vault merge` takes all of the other side.")
        }
    }
}

extension Context {
    /// Git's drivers see temporary files: they never prompt, and leave local state as it is.
    func driverSetup(for path: String) -> Setup {
        var setup = setup
        (setup.vaultPath, setup.remembers, setup.interaction) = (path, false, Unattended())
        return setup
    }
}
