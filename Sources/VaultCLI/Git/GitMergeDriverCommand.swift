import VaultCore
import VaultEngine
import VaultSystem

enum GitMergeDriverCommand: Command {
    static var name: String { "git merge-driver" }
    static var operands: String { "BASE OURS THEIRS" }
    static var bases: Option { Option("bases", "The sides are bases of merges that crossed") }
    static var options: [Option] { [bases] }
    static var help: Help { Help(summary: "Combine two sides for git, into OURS", isHidden: true) }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let paths = try arguments.texts()
        do {
            let merger = try Merger(context.setup.forDriver(on: paths[1]))
            let summary = try MergeReport.explainingRole {
                try merger.mergeForGit(
                    base: File.reading(paths[0]), theirs: File.reading(paths[2]), joinsBases: arguments.has(bases)
                ) {
                    MergeReport($0, context).explainConsent()
                    throw Failure(
                        .untrusted, "this merge needs your consent",
                        hint: "If those changes are good, run `vault merge --yes`.")
                }
            }
            // Nobody gets to see a base, or has to settle its conflicts.
            guard !arguments.has(bases) else { return .done }
            MergeReport(summary, context).tell()
            try MergeReport.requireNone(of: merger.conflicts(), context)
        } catch VaultError.locked(.notAMember), VaultError.locked(.notInThisCopy) {
            throw MergeReport.ownSideIsClosed
        } catch VaultError.locked(let reason) {
            throw Failure(.locked, VaultError.locked(reason).description, hint: "Finish the merge with `vault merge`.")
        }
        return .done
    }
}
