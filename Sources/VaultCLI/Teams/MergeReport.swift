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

    /// Explains a merge that needs consent, and goes on only with `--yes` or a confirmation.
    static func consent(_ arguments: Arguments, _ context: Context) -> Merger.Consent {
        {
            MergeReport($0, context).explainConsent()
            try context.requireConsent("Accept them?", arguments, otherwise: .untrusted)
        }
    }

    static var ownSideIsClosed: Failure {
        Failure(
            .locked, "the key in use does not open this side of the merge",
            hint:
                "If this branch is from before your key joined, another member must merge this. Abort, and push the branch."
        )
    }

    /// Someone who may no longer write can still have a change of their own to hand over.
    static func explainingRole<Value>(_ merge: () throws -> Value) throws -> Value {
        do { return try merge() } catch VaultError.roleTooLow(needed: .writer) {
            var failure = VaultError.roleTooLow(needed: .writer).failure
            failure.hint = "A writer can merge your copy; in git, abort and push your branch. " + (failure.hint ?? "")
            throw failure
        }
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
        if !merge.sideEffectMembers.isEmpty {
            context.note("It also lets in \(merge.sideEffectMembers.withRoles), whom another change added.")
        }
        if merge.fork.isContested {
            context.note("On one side, members were changed by an owner whom the other side removed or demoted.")
            for change in merge.fork.repeated { context.note("  taken over from the losing side: " + change.summary) }
        }
    }

    /// All that a finished merge did besides bringing changes together.
    func tell(otherSide: String = "The other side") {
        for name in merge.crossedErasures {
            context.warn(
                "one side erased or moved values of '\(name)' while the other changed it, so they may live on in the other's "
                    + "versions; `vault history \(name.word)` lists what is kept, and `vault forget \(name.word)` erases it"
            )
        }
        if !merge.closedInBase.isEmpty {
            context.warn("your key cannot see what these were before the sides parted, so a revert may not have held:")
            for name in merge.closedInBase { context.note("  " + name.text) }
        }
        if !merge.incomingMembers.isEmpty { context.note("\(otherSide) lets in \(merge.incomingMembers.withRoles).") }
        if !merge.sideEffectMembers.isEmpty {
            context.warn(Notice.caughtUpOnMembers(gaining: merge.sideEffectMembers).description)
        }
        for member in merge.unrevertedMembers {
            context.warn(
                "'\(member.name)' stays \(member.role.name), because the members have changed since; "
                    + "an owner changes that with `vault member rm` or `vault member role`")
        }
        for change in merge.fork.repeated { context.note("Closed a fork of the members: \(change.summary).") }
        for member in merge.fork.dropped {
            let key = member.salt == nil ? member.key.text : "--passphrase"
            context.warn(
                "'\(member.name)' was added on the losing side of a fork, and is not a member. Add them again with "
                    + "`vault member add \(ShellQuoting.word(member.name)) \(key) \(Self.options(for: member.access))`; "
                    + "a pinned key must be made anew. Otherwise rotate what they could read there.")
        }
        for member in merge.fork.droppedGains {
            let options = Self.options(for: member.access) + (member.access.isWholeVault ? " --all" : "")
            context.warn(
                "'\(member.name)' was made \(member.access) on the losing side of a fork, and has less now. To give it again, run "
                    + "`vault member access \(ShellQuoting.word(member.name)) \(options)`")
        }
    }

    private static func options(for access: Access) -> String {
        "--role \(access.role.name)"
            + access.grants.map { " --only " + ShellQuoting.word("\($0.folder)=\($0.role.name)") }.joined()
    }

    static func requireNone(of conflicts: [EntryName], _ context: Context) throws {
        guard !conflicts.isEmpty else { return }
        for name in conflicts { context.note("conflict: " + name.text) }
        throw Failure(
            .conflict, "\(counted(conflicts.count, "entry is", "entries are")) in conflict; both versions are kept",
            hint:
                "`vault resolve` shows the sides, and `vault resolve NAME --ours` or `--theirs` picks one. --all takes every NAME."
        )
    }
}
