import VaultCore
import VaultEngine

enum GitRepairCommand: Command {
    static var name: String { "git repair" }
    static var options: [Option] { [.yes, MergeCommand.myMembers] }
    static var help: Help {
        Help(
            summary: "Put back what git has lost from the vault", examples: ["vault git repair"],
            details: """
                Mends all that `vault git check` finds, in one write, which you then commit. Where a dropped change clashes
                with a later one, both are kept and the status is 6 until `vault resolve`.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let review = try GitReview(context.setup)
        let overrules = arguments.has(MergeCommand.myMembers)
        let (report, merges): (GitReview.Report, [MergeSummary])
        do {
            (report, merges) = try review.repair(
                overrulingFork: overrules, consent: MergeReport.consent(arguments, context))
        } catch VaultError.untrusted(.forkNeedsOwner) {
            var failure = VaultError.untrusted(.forkNeedsOwner).failure
            failure.hint =
                "Leave the merge to an owner. If nobody owns both sides, an owner runs `vault git repair --my-members`."
            throw failure
        }

        GitCheckCommand.warnOfGaps(in: report, context)
        guard !report.findings.isEmpty || !merges.isEmpty else {
            context.note(GitCheckCommand.verdict(on: report))
            return .done
        }
        for line in report.findings.flatMap(GitCheckCommand.lines) { context.note(line) }
        for merge in merges { MergeReport(merge, context).tell() }
        if overrules { MergeCommand.announce(review.pin, context) }
        try MergeReport.requireNone(of: review.merger.conflicts(), context)
        context.note("Repaired. Commit the vault.")
        return .done
    }
}
