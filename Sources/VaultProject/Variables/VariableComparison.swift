import VaultEngine
import VaultText

/// One variable across several environments.
package struct VariableComparison {
    package let name: String
    /// One for each environment. Nil where it lacks the variable.
    package let variables: [ResolvedVariable?]
    /// Equal values have the same number, counted from 0. Nil where there is no value. A protected entry that was not
    /// opened equals only itself.
    package let groups: [Int?]

    private enum Identity: Hashable {
        case value(Bytes)
        case sealed([String], line: String?)
    }

    /// In the order of their names.
    package static func rows(of environments: [ResolvedEnvironment]) -> [VariableComparison] {
        Set(environments.flatMap(\.variables).map(\.name)).sorted().map { name in
            let variables = environments.map { $0[name] }
            var numbers: [Identity: Int] = [:]
            let groups = variables.map { variable -> Int? in
                guard let variable, let value = variable.value else { return nil }
                let identity: Identity =
                    variable.isSealed ? .sealed(variable.references, line: variable.binding?.text) : .value(value)
                let number = numbers[identity] ?? numbers.count
                numbers[identity] = number
                return number
            }
            return VariableComparison(name: name, variables: variables, groups: groups)
        }
    }

    /// For two environments.
    package var status: FolderDifference.Status {
        groups[1] == nil ? .onlyLeft : groups[0] == nil ? .onlyRight : groups[0] == groups[1] ? .same : .different
    }
}
