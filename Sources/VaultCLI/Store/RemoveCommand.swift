enum RemoveCommand: Command {
    static var name: String { "rm" }
    static var operands: String { "[NAME…]" }
    static var purge: Option { Option("purge", "Erase its history too") }
    static var force: Option { Option("force", short: "f", "Ignore names that do not exist") }
    static var all: Option { Option("all", "Remove every entry") }
    static var options: [Option] {
        [.environments("Remove variables from these environments"), purge, force, all, .yes, .local]
    }

    static var help: Help {
        Help(
            summary: "Remove entries, or variables",
            examples: [
                "vault rm github/token", "vault rm staging/ --yes", "vault rm leaked/key --purge",
                "vault rm OLD_FLAG -e all",
            ],
            details: """
                Removes all of the names, or none. `vault restore` brings an entry back, unless it was purged.
                PREFIX/ and --all ask first. A purge cannot reach older copies of the file, such as those in git's
                history. With -e, each NAME is a variable: its line goes, and its entry too unless something else
                needs it.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        if arguments.has(.environment) { return try removeVariables(arguments, context) }
        let selectors = try arguments.selectors()
        guard selectors.isEmpty == arguments.has(all) else { throw arguments.usage("give either NAME or --all") }
        let purges = arguments.has(purge)
        let store = try context.store()
        let plan = try store.planRemoval(
            of: selectors, in: arguments.scope, purge: purges, ignoringMissing: arguments.has(force))
        if plan.needsConsent {
            let amount = counted(plan.count, "entry", "entries")
            try context.requireConsent(purges ? "Erase \(amount) for good?" : "Remove \(amount)?", arguments)
        }
        let count = try store.remove(plan)
        context.confirmDone("\(purges ? "Erased" : "Removed") \(counted(count, "entry", "entries")).")
        if try count > 0 && store.hasSettledGitMerge() { try MergeCommand.stageIfUnmerged(context) }
        return .done
    }
}
