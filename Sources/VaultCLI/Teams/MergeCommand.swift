import VaultCore
import VaultEngine
import VaultSystem

enum MergeCommand: Command {
    static var name: String { "merge" }
    static var operands: String { "[FILE]" }
    static var options: [Option] { [.yes] }

    static var help: Help {
        Help(
            summary: "Merge another copy of the vault into this one",
            examples: ["vault merge 'secrets (conflicted copy).vault'", "vault merge"],
            details: """
                Without FILE, finishes a merge that git could not, and stages the result. Edits to different entries or
                fields combine. Where both sides changed one field, both versions are kept and the status is 6 until
                `vault resolve`. Changes from before a writer's removal are listed and need --yes. FILE is not changed.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let given = try arguments.text(0).map { try ByteSource(reading: $0 == "-" ? .standardInput : File.reading($0)) }
        let session = try Session(context.setup, mode: .merging)
        let git = Git(file: session.path, variables: context.variables)
        let sources = try given.map { [$0] } ?? git?.unmergedSides() ?? []
        guard !sources.isEmpty || session.vault.conflictCount > 0 else {
            throw arguments.usage("git is not merging this vault, so FILE is needed")
        }
        var incoming = 0
        for source in sources {
            let merge = try merge(session.openCopy(source), into: session, arguments, context)
            incoming += merge.incoming.count
            MergeReport(merge, context).tellOfFork()
        }
        try MergeReport.requireNoConflict(in: session.vault, context)
        context.note("Merged: \(counted(incoming, "entry", "entries")) changed.")
        if given == nil { try stageIfUnmerged(session, context) }
        return .done
    }

    private static func merge(_ copy: Vault, into session: Session, _ arguments: Arguments, _ context: Context) throws
        -> Merge
    {
        var consent = false
        while true {
            switch try session.merge(copy, consent: consent) {
            case .merged(let merge): return merge
            case .needsConsent(let merge):
                MergeReport(merge, context).explainConsent()
                try context.requireConsent("Merge them?", arguments, otherwise: .untrusted)
                consent = true
            }
        }
    }

    /// Tells git that its conflict is settled. Call it only once both sides are merged in.
    static func stageIfUnmerged(_ session: Session, _ context: Context) throws {
        guard let git = Git(file: session.path, variables: context.variables), try !git.unmergedSides().isEmpty else {
            return
        }
        let isStaged = try git.run(["add", "--", git.name]) != nil
        context.note(
            isStaged ? "Staged \(git.name). Commit, or continue the rebase." : "Now run git add on \(git.name).")
    }
}
