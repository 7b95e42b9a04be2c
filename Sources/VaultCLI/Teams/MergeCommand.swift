import VaultEngine
import VaultSystem

enum MergeCommand: Command {
    static var name: String { "merge" }
    static var operands: String { "[FILE]" }
    static var options: [Option] { [.yes] }

    static var help: Help {
        Help(
            summary: "Bring the changes of another copy of the vault into this one",
            examples: ["vault merge 'secrets (conflicted copy).vault'", "vault merge"],
            details: """
                Without FILE, finishes a merge that git could not, and stages the result. Edits to different entries or
                fields combine. Where both sides changed one field, both versions are kept and the status is 6 until
                `vault resolve`. Changes from before a writer's removal are listed and need --yes. FILE is not changed.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let given = try arguments.text(0).map { $0 == "-" ? File.standardInput : try File.reading($0) }
        let merger = try Merger(context.setup)
        let consent: Merger.Consent = {
            MergeReport($0, context).explainConsent()
            try context.requireConsent("Accept them?", arguments, otherwise: .untrusted)
        }
        let summaries =
            try given.map { [try merger.merge($0, consent: consent)] } ?? merger.mergeGitSides(consent: consent)
        for summary in summaries ?? [] { MergeReport(summary, context).tellOfFork() }
        try MergeReport.requireNone(of: merger.conflicts(), context)
        guard let summaries else { throw arguments.usage("git is not merging this vault, so FILE is needed") }
        context.note("Merged: \(counted(summaries.reduce(0) { $0 + $1.incoming.count }, "entry", "entries")) changed.")
        if given == nil { try stageIfUnmerged(context) }
        return .done
    }

    static func stageIfUnmerged(_ context: Context) throws {
        guard let git = Git(file: try context.setup.locateVault(), variables: context.variables),
            let isStaged = try git.stageIfUnmerged()
        else { return }
        context.note(
            isStaged ? "Staged \(git.name). Commit, or continue the rebase." : "Now run git add on \(git.name).")
    }
}
