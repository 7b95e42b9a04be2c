import VaultProject

enum PromoteCommand: Command {
    static var name: String { "promote" }
    static var operands: String { "FROM TO [VARIABLE…]" }
    static var all: Option { Option("all", "Promote every variable of FROM") }
    static var dryRun: Option { Option("dry-run", "List what would change, and write nothing") }
    static var options: [Option] { [all, dryRun, .yes] }

    static var help: Help {
        Help(
            summary: "Give one environment the values of another",
            examples: [
                "vault promote staging prod STRIPE_KEY LOG_LEVEL", "vault promote staging prod --all --dry-run",
            ],
            details: """
                A setting stays a setting, and a secret gets its own entry in TO. Only shared values are promoted,
                never a local one. It asks before it replaces a secret. What only TO has stays. A value that is made
                from other secrets is promoted as its line, so those must be the same in TO, or be promoted with it.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let texts = try arguments.texts()
        let names = Array(texts.dropFirst(2))
        guard names.isEmpty == arguments.has(all) else { throw arguments.usage("give either VARIABLE or --all") }
        guard texts[0] != texts[1] else { throw arguments.usage("FROM and TO are the same") }
        let folder = try context.project()
        let file = try folder.read()
        let promotion = try Promotion(
            names.isEmpty ? nil : names, from: file.environment(named: texts[0]), to: file.environment(named: texts[1]),
            in: folder)
        for set in promotion.setsLeftOut {
            context.warn("the credential set '\(set)' is left out; `vault cp` copies it")
        }
        guard !arguments.has(dryRun) else {
            let outcomes = try VariablePlan(promotion.changes, in: folder).outcomes.filter { $0.effect != .unchanged }
            let rows = outcomes.map {
                [$0.effect == .added ? "add" : "replace", $0.name, $0.entry?.text.printable ?? ProjectFile.name]
            }
            context.write(Table(rows).text)
            context.note("Nothing was written. This would change \(counted(rows.count, "variable")) in \(texts[1]).")
            return .done
        }
        let outcomes = try VariableWriter(folder, arguments, context).write(promotion.changes) { plan in
            let secrets = plan.outcomes.filter { $0.effect == .replaced && $0.earlier?.source == .vault }.map(\.name)
            guard !secrets.isEmpty else { return }
            let subject = secrets.count == 1 ? "the secret" : "the secrets"
            try context.requireConsent(
                "Replace \(subject) \(secrets.joined(separator: ", ")) in \(texts[1])?", arguments)
        }
        if outcomes.isEmpty { context.confirmDone("\(texts[1]) has those values already.") }
        return .done
    }
}
