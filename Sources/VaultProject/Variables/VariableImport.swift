import VaultEngine

/// The changes that give an environment the variables of some files.
package struct VariableImport {
    package private(set) var changes: [VariableChange] = []
    package private(set) var added: [String] = []
    package private(set) var replaced: [String] = []
    package private(set) var unchanged: [String] = []
    package private(set) var skipped: [String] = []

    /// With `local` they become personal overrides, and only an earlier override is in the way.
    package init(
        _ files: EnvironmentFiles, into environment: ProjectEnvironment, of folder: ProjectFolder, local: Bool,
        policy: ImportPlan.Policy
    ) throws {
        guard !files.variables.isEmpty else { throw ProjectError.nothingToAdopt }
        let resolved = try folder.resolve([environment], shared: !local) { files.variable($0.name) != nil }[0]
        for variable in files.variables {
            let present = resolved[variable.name].flatMap { !local || $0.isPersonal ? $0.value : nil }
            if present == variable.value {
                unchanged.append(variable.name)
            } else if present != nil, policy == .skip {
                skipped.append(variable.name)
            } else {
                if present == nil { added.append(variable.name) } else { replaced.append(variable.name) }
                changes.append(VariableChange(variable.name, in: environment.name, .set(variable.value)))
            }
        }
        guard replaced.isEmpty || policy == .overwrite else {
            throw VariableError.valuesDiffer(replaced, environment: environment.title)
        }
    }
}
