import VaultEngine
import VaultProject

extension FolderDiffCommand {
    /// `diff -e A -e B`.
    static func compareVariables(_ arguments: Arguments, _ context: Context) throws -> [(
        String, FolderDifference.Status
    )] {
        guard arguments.operands.isEmpty else {
            throw arguments.usage("give two folders or two environments, not both")
        }
        let chosen = try ChosenEnvironments(arguments, context)
        guard chosen.environments.count == 2 else { throw arguments.usage("give two environments: -e A -e B") }
        let both = try chosen.resolved { _ in true }
        for resolved in both {
            // A variable whose entry is missing counts as absent. Any other problem leaves the answer open.
            let obstacles = resolved.problems.filter { $0.kind == .outsideGrants || $0.kind == .conflict }
            guard obstacles.isEmpty else { throw UnresolvedProject(obstacles) }
            for problem in resolved.problems { context.warn("\(resolved.environment.title): \(problem.message)") }
            context.tellOfPersonalValues(resolved.personalNames, in: resolved.environment)
        }
        return VariableComparison.rows(of: both).filter { $0.groups != [nil, nil] }.map { ($0.name, $0.status) }
    }
}
