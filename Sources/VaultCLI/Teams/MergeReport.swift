import VaultCore
import VaultEngine
import VaultText

/// What a merge did or would do, in words. `merge`, `sync` and git's driver share it.
struct MergeReport {
    private let merge: MergeSummary
    private let context: Context

    init(_ merge: MergeSummary, _ context: Context) {
        self.merge = merge
        self.context = context
    }

    func explainConsent() {
        if !merge.suspect.isEmpty {
            context.note(
                "One side is from before a writer was removed or demoted, so they could have made its changes:")
            for name in merge.suspect { context.note("  " + name.text) }
        }
        if let signer = merge.revokedSigner {
            context.note("One side was signed by a key of '\(signer.name)' that may no longer write.")
        }
        if merge.isRosterContested {
            context.note("On one side, members were changed by an owner whom the other side removed or demoted.")
            for change in merge.repeatedChanges { context.note("  taken over from the losing side: " + change.summary) }
        }
    }

    func tellOfFork() {
        for change in merge.repeatedChanges { context.note("Closed a fork of the members: \(change.summary).") }
        for member in merge.droppedMembers {
            let key = member.salt == nil ? member.key.text : "--passphrase"
            context.warn(
                "'\(member.name)' was added on the losing side of a fork, and is not a member. Add them again with "
                    + "`vault member add \(ShellQuoting.word(member.name)) \(key) --role \(member.role.name)`; "
                    + "a pinned key must be made anew.")
        }
    }

    static func requireNone(of conflicts: [EntryName], _ context: Context) throws {
        guard !conflicts.isEmpty else { return }
        for name in conflicts { context.note("conflict: " + name.text) }
        throw Failure(
            .conflict, "\(counted(conflicts.count, "entry is", "entries are")) in conflict; both versions are kept",
            hint: "`vault resolve` shows the sides, and `vault resolve NAME --ours` or `--theirs` picks one.")
    }
}
