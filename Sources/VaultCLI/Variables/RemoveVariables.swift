import VaultProject

extension RemoveCommand {
    /// `rm VARIABLE… -e ENVS`.
    static func removeVariables(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let chosen = try ChosenEnvironments(arguments, context, refusing: [all])
        guard !arguments.operands.isEmpty else { throw arguments.usage("the variable is missing") }
        let changes = try chosen.folder.removals(
            of: arguments.texts(), from: chosen.environments, local: arguments.has(.local),
            ignoringMissing: arguments.has(force))
        try VariableWriter(chosen.folder, arguments, context).write(changes, purging: arguments.has(purge))
        return .done
    }
}
