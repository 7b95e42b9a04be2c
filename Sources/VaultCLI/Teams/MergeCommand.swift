import VaultCore
import VaultCrypto
import VaultEngine
import VaultSystem

enum MergeCommand: Command {
    static var name: String { "merge" }
    static var operands: String { "[FILE]" }
    static var myMembers: Option {
        Option("my-members", "Where nobody owns both sides, keep the members of the side that you own")
    }
    static var options: [Option] { [.yes, myMembers] }

    static var help: Help {
        Help(
            summary: "Bring the changes of another copy of the vault into this one",
            examples: ["vault merge 'secrets (conflicted copy).vault'", "vault merge"],
            details: """
                Without FILE, finishes a merge that git could not and stages the result, or closes a fork of the
                members. Edits to different entries or fields combine. Where both sides changed one field, or one
                moved what the other changed, both versions are kept and the status is 6 until `vault resolve`. Changes from
                before a writer's removal are listed and need --yes. FILE is not changed.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let given = try arguments.text(0).map { $0 == "-" ? File.standardInput : try File.reading($0) }
        let merger: Merger
        do { merger = try Merger(context.setup) } catch VaultError.locked(.notAMember), VaultError.locked(
            .notInThisCopy)
        {
            throw MergeReport.ownSideIsClosed
        }
        merger.overrulesFork = arguments.has(myMembers)
        let consent = MergeReport.consent(arguments, context)
        let summaries = try MergeReport.explainingRole {
            try given.map { [try merger.merge($0, consent: consent)] } ?? merger.mergeGitSides(consent: consent)
                ?? merger.closeFork(consent: consent).map { [$0] }
        }
        for summary in summaries ?? [] { MergeReport(summary, context).tell() }
        if arguments.has(myMembers), let pin = summaries?.last?.pin { announce(pin, context) }
        try MergeReport.requireNone(of: merger.conflicts(), context)
        guard let summaries else { throw arguments.usage("git is not merging this vault, so FILE is needed") }
        context.note("Merged: \(counted(summaries.reduce(0) { $0 + $1.incoming.count }, "entry", "entries")) changed.")
        if given == nil { try stageIfUnmerged(context) }
        return .done
    }

    /// Of members that overruled a fork.
    static func announce(_ pin: Bytes32, _ context: Context) {
        context.print(pin.hex)
        context.note("Send everyone this pin. Those who have seen the other side run `vault trust PIN`.")
    }

    /// Nil unless git waits for a merge of the vault.
    static func waitingGit(_ context: Context) throws -> Git? {
        Git(file: try context.setup.locateVault(), variables: context.variables).flatMap { $0.isUnmerged ? $0 : nil }
    }

    static func stageIfUnmerged(_ context: Context) throws {
        guard let git = try waitingGit(context) else { return }
        context.note(
            git.stage() ? "Staged \(git.name). Commit, or continue the rebase." : "Now run git add on \(git.name).")
    }
}
