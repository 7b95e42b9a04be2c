import VaultEngine

enum GitUpdateCommand: Command {
    static var name: String { "git update" }
    static var operands: String { "[BRANCH…]" }
    static var remote: Option { Option("remote", value: "R", "The remote, if not origin") }
    static var base: Option { Option("base", value: "B", "The branch to merge in, if not the remote's HEAD") }
    static var all: Option { Option("all", "Every branch of the remote") }
    static var dryRun: Option { Option("dry-run", "Say what would be pushed, and push nothing") }
    static var options: [Option] { [remote, base, all, dryRun] }
    static var help: Help {
        Help(
            summary: "Clear pull requests' conflicts over the vault",
            examples: ["vault git update --all", "vault git update --base release topic"],
            details: """
                A host has no key, so it cannot merge two changes to the vault. To each branch of the remote that conflicts
                with B in vault files alone, this pushes a merge of B. It touches no work tree, runs nothing from a branch and
                never forces. A branch with a real conflict, or whose merge a person must accept, is left and named: exit 6.
                It needs git 2.38.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let names = try arguments.texts()
        guard names.isEmpty == arguments.has(all) else { throw arguments.usage("give either BRANCH… or --all") }
        let updater = try BranchUpdater(
            context.setup, remote: arguments.text(remote) ?? "origin", base: arguments.text(base))
        var statuses: [ExitStatus] = []
        for branch in try updater.fetch(names) {
            switch updater.update(branch, dryRun: arguments.has(dryRun)) {
            case .needsNothing:
                if !names.isEmpty { context.note("'\(branch)' has no conflict with '\(updater.base)'.") }
            case .updated(let merges):
                context.print("\(arguments.has(dryRun) ? "would update" : "updated") \(branch.printable)")
                try context.flush()
                for merge in merges { MergeReport(merge, context).tell(otherSide: "'\(updater.base)'") }
            case .left(let obstacle):
                let failure = failure(for: obstacle)
                context.note("left '\(branch)': \(failure.message)")
                statuses.append(failure.status)
            }
        }
        guard !statuses.isEmpty else { return .done }
        throw Failure(
            statuses.first { $0 != .conflict } ?? .conflict,
            "\(counted(statuses.count, "branch was", "branches were")) left",
            hint: "A member merges '\(updater.base)' into each, in a clone of their own.")
    }

    private static func failure(for obstacle: BranchUpdater.Obstacle) -> Failure {
        let list = { (items: [String]) in items.prefix(10).map { "'\($0)'" }.joined(separator: ", ") }
        return switch obstacle {
        case .otherFiles(let paths): Failure(.conflict, "it conflicts in \(list(paths))", hint: nil)
        case .entries(let names, let path):
            Failure(.conflict, "both sides changed \(list(names.map(\.text))) in \(path)", hint: nil)
        case .needsConsent(let path):
            Failure(.conflict, "the members of \(path) have changed, so a person must accept its merge", hint: nil)
        case .onlyOthersCan(let error): Failure(.conflict, Failure(error).message, hint: nil)
        case .failed(let error): Failure(error)
        }
    }
}
