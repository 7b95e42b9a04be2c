import VaultCore
import VaultEngine
import VaultEnvironment
import VaultText

extension ProjectEnvironment {
    /// Adds `use`, `vars` and `files` to `selection`. It goes on past what is missing, so that all can be named.
    package func add(to selection: inout Selection) throws -> [ProjectProblem] {
        var problems: [ProjectProblem] = []
        @discardableResult
        func attempt<Value>(_ name: String, at place: Place, _ body: () throws -> Value) throws -> Value? {
            do { return try body() } catch {
                problems.append(try ProjectProblem(error, about: name, at: place, in: self))
                return nil
            }
        }
        for item in section.use {
            let selector = named(in: item.text)
            try attempt(selector, at: item.place) { try selection.add(selector: selector) }
        }
        var variables: [Variable] = []
        for binding in section.vars {
            let value = try ComposedValue(Bytes(binding.text.utf8))
            let parts = try value.references.compactMap { reference in
                try attempt(binding.name, at: binding.place) {
                    try selection.variable(binding.name, from: named(in: reference))
                }
            }
            guard parts.count == value.references.count else { continue }
            try attempt(binding.name, at: binding.place) {
                variables.append(
                    try selection.variable(binding.name, composedAs: value, of: parts, at: binding.place.description))
            }
        }
        selection.assign(variables)
        for binding in section.files {
            let reference = named(in: ReferenceURL.reference(in: binding.text.utf8) ?? binding.text)
            try attempt(binding.name, at: binding.place) { try selection.add(file: binding.name, from: reference) }
        }
        return problems
    }

    /// What `require` names and `selection` lacks, but for what `problems` explain already.
    package func unmetRequirements(in selection: Selection, besides problems: [ProjectProblem]) -> [ProjectProblem] {
        guard !section.require.isEmpty else { return [] }
        var values: [String: Bytes] = [:]
        for variable in selection.list.variables + selection.files { values[variable.name] = variable.value }
        var named = Set(problems.map(\.name))
        return section.require.compactMap { item in
            guard values[item.text]?.isEmpty != false, named.insert(item.text).inserted else { return nil }
            let cause = values[item.text] == nil ? "it is required, and nothing gives it" : "it is required, and empty"
            return ProjectProblem(kind: .missing, environment: name, name: item.text, place: item.place, cause: cause)
        }
    }

    /// All that `run` would refuse, and its warnings. No protected entry is opened.
    package func check(in folder: ProjectFolder) throws -> (problems: [ProjectProblem], warnings: [String]) {
        var selection = Selection(opensProtected: false, store: folder.store)
        var problems = try add(to: &selection)
        problems += unmetRequirements(in: selection, besides: problems)
        let fileNames = Set(selection.files.map(\.name))
        for variable in selection.list.variables where !fileNames.contains(variable.name) {
            do { try variable.checkFitForEnvironment() } catch {
                let place = section.vars.first { $0.name == variable.name }?.place ?? section.use[0].place
                problems.append(try ProjectProblem(error, about: variable.name, at: place, in: self))
            }
        }
        return (problems, selection.warnings)
    }
}
