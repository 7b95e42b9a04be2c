import VaultCore
import VaultEnvironment
import VaultText

/// The changes that give one environment the shared values of another.
package struct Promotion {
    package private(set) var changes: [VariableChange] = []
    /// The variables that have the value already.
    package private(set) var unchanged: [String] = []
    /// The credential sets that differ, and that promoting everything leaves alone: their fields belong together.
    package private(set) var setsLeftOut: [String] = []

    /// `names` of nil takes every variable.
    package init(
        _ names: [String]?, from source: ProjectEnvironment, to target: ProjectEnvironment, in folder: ProjectFolder
    ) throws {
        let both = try folder.resolve([source, target], shared: true) { names?.contains($0.name) ?? true }
        if names == nil, !both[0].selectorProblems.isEmpty { throw UnresolvedProject(both[0].selectorProblems) }
        var seen = Set<String>()
        for name in names ?? both[0].variables.map(\.name) where seen.insert(name).inserted {
            let variable = try both[0].variable(name)
            let present = both[1][name]
            // A value that is composed may be the same now, and differ once its parts are promoted.
            if present?.value == variable.value,
                present?.isComposed != true || present?.binding?.text == variable.binding?.text
            {
                unchanged.append(name)
            } else if variable.isFromSet {
                guard names == nil else { throw VariableError.partOfSet(name, entry: variable.references[0]) }
                if !setsLeftOut.contains(variable.references[0]) { setsLeftOut.append(variable.references[0]) }
            } else {
                var change = VariableChange(name, in: target.name, Self.action(copying: variable, from: source))
                change.original = variable
                changes.append(change)
            }
        }
    }

    /// A composed value is promoted as its line. A sealed copy of it would not follow its parts.
    private static func action(copying variable: ResolvedVariable, from source: ProjectEnvironment)
        -> VariableChange.Action
    {
        let value = variable.value ?? []
        guard variable.isComposed, let text = variable.binding?.text else {
            return variable.source == .project ? .setting(value) : .secret(value)
        }
        let folder = ReferenceURL.scheme + ProjectEnvironment.placeholder + "/"
        return .reference(text.replacing(source.named(in: folder), with: folder))
    }
}
