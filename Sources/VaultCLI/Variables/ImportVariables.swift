import VaultProject
import VaultSystem
import VaultText

extension ImportCommand {
    /// `import FILE… -e ENVS`.
    static func importVariables(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        try arguments.requireAtMostOne(of: [.plainSettings, .local])
        let chosen = try ChosenEnvironments(arguments, context, refusing: [format, column, prefix, loneName])
        let environment = try chosen.only()
        var files = EnvironmentFiles(dialect: try arguments.dialect(), inherited: context.variables.itemsWithoutKeys)
        for path in try arguments.texts() { try files.read(path: path) }
        for warning in files.warnings { context.warn(warning) }
        let plan = try VariableImport(
            files, into: environment, of: chosen.folder, local: arguments.has(.local), policy: policy(arguments))
        let writer = VariableWriter(chosen.folder, arguments, context)
        let isDryRun = arguments.has(dryRun)
        if isDryRun {
            if !arguments.has(.local) { _ = try VariablePlan(plan.changes, in: chosen.folder) }
        } else {
            let changes = try writer.offeringSettings(among: plan.changes, isAgreed: arguments.has(.plainSettings))
            try writer.write(changes, isQuiet: true)
        }

        let groups: [(label: String, verb: String, names: [String])] = [
            ("added", "add", plan.added), ("replaced", "replace", plan.replaced),
            ("unchanged", "unchanged", plan.unchanged), ("skipped", "skip", plan.skipped),
        ]
        let summary = groups.filter { !$0.names.isEmpty }.map { "\($0.names.count) \($0.label)" }.joined(
            separator: ", ")
        let target = (arguments.has(.local) ? "your own values in " : "") + environment.title
        if arguments.has(.json) {
            context.write(.object([("dryRun", .bool(isDryRun))] + groups.map { ($0.label, .strings($0.names)) }))
        } else if isDryRun {
            context.write(Table(groups.flatMap { group in group.names.map { [group.verb, $0] } }).text)
            context.note("Nothing was written. Importing into \(target) would give: \(summary)")
        } else {
            context.note("Imported into \(target): \(summary)")
        }
        return .done
    }
}
