import VaultCore
import VaultEngine
import VaultEnvironment
import VaultText

/// What resolving an environment did, step by step. `run` needs only its problems; `variables(in:)` reads the rest.
package struct ResolutionTrail {
    enum Step {
        case selected([Variable], by: ProjectFile.Item)
        /// The variable is nil where a reference gives nothing, or where an override made it needless.
        case bound(Variable?, by: ProjectFile.Binding, references: [String])
        case omitted(Set<String>)
        case overridden(Variable)
    }

    let environment: ProjectEnvironment
    var steps: [Step] = []
    package internal(set) var problems: [ProjectProblem] = []
}

extension ProjectEnvironment {
    /// Adds the environment's variables to `selection`. Every command gets them here, so none can disagree with `run`.
    /// It goes on past what is missing, so that all can be named.
    ///
    /// From weakest to strongest: for each environment of the lineage its `use` and then its lines, the names that the
    /// top of the file binds, and `overrides`.
    package func resolve(into selection: inout Selection, overrides: [PersonalOverride] = []) throws -> ResolutionTrail
    {
        var resolver = Resolver(trail: ResolutionTrail(environment: self), selection: selection)
        defer { selection = resolver.selection }
        try resolver.run(overrides)
        return resolver.trail
    }

    /// The problems of `resolve`, without personal overrides.
    package func add(to selection: inout Selection) throws -> [ProjectProblem] {
        try resolve(into: &selection).problems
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
}

private struct Resolver {
    var trail: ResolutionTrail
    var selection: Selection
    private var own: [String: Variable] = [:]
    /// The override of the variable that a reference gives, so that a value composed from it follows.
    private var ownByReference: [String: Variable] = [:]

    init(trail: ResolutionTrail, selection: Selection) {
        self.trail = trail
        self.selection = selection
    }

    private var environment: ProjectEnvironment { trail.environment }

    mutating func run(_ overrides: [PersonalOverride]) throws {
        let section = environment.section
        try read(overrides)
        let levels: [String?] = environment.lineage.isEmpty ? [nil] : environment.lineage
        // Without bases every line comes last, and nothing need be sorted out.
        let atTop =
            levels.count == 1 ? [] : Set((section.bindings + section.replaced).filter { $0.owner == nil }.map(\.name))
        var pending = section.bindings
        var lacking = [ProjectProblem?](repeating: nil, count: section.use.count)
        for (depth, level) in levels.enumerated() {
            for (index, item) in section.use.enumerated() {
                let first = levels.firstIndex(of: item.owner) ?? 0
                guard depth == first || (depth > first && ProjectEnvironment.hasPlaceholder(item.text)) else {
                    continue
                }
                let problem = try select(item, naming: level)
                // One environment of the lineage that has the folder is enough.
                if problem == nil || depth == first { lacking[index] = problem }
            }
            if depth + 1 < levels.count {
                try bind(pending.filter { $0.owner == level && !atTop.contains($0.name) })
                pending.removeAll { $0.owner == level && !atTop.contains($0.name) }
            } else {
                trail.problems += lacking.compactMap { $0 }
                try bind(pending)
            }
            let omitted = section.omit.filter { $0.owner == level }.map(\.text)
            guard !omitted.isEmpty else { continue }
            selection.remove(Set(omitted))
            trail.steps.append(.omitted(Set(omitted)))
        }
        try apply(overrides)
    }

    private mutating func read(_ overrides: [PersonalOverride]) throws {
        guard !overrides.isEmpty else { return }
        for override in overrides {
            own[override.variable] = try selection.variable(override.variable, from: override.entry.text)
        }
        for binding in environment.section.vars {
            guard let variable = own[binding.name], let reference = binding.wholeReference else { continue }
            ownByReference[environment.named(in: reference)] = variable
        }
    }

    private mutating func apply(_ overrides: [PersonalOverride]) throws {
        guard !overrides.isEmpty else { return }
        let files = Set(environment.section.files.map(\.name))
        let variables = overrides.compactMap { own[$0.variable] }
        selection.assign(variables.filter { !files.contains($0.name) })
        for override in overrides where files.contains(override.variable) {
            try selection.add(file: override.variable, from: override.entry.text)
        }
        trail.steps += variables.map(ResolutionTrail.Step.overridden)
    }

    /// Returns the problem if the selector finds nothing. Any other is noted at once.
    private mutating func select(_ item: ProjectFile.Item, naming level: String?) throws -> ProjectProblem? {
        let selector = level.map { ProjectEnvironment.text(item.text, naming: $0) } ?? item.text
        do { try selection.add(selector: selector) } catch {
            let problem = try ProjectProblem(error, about: selector, at: item.place, in: environment)
            guard problem.kind != .missing else { return problem }
            trail.problems.append(problem)
            return nil
        }
        trail.steps.append(.selected(selection.latest, by: item))
        if !own.isEmpty {
            for variable in selection.latest where own[variable.name] != nil {
                ownByReference[variable.origin] = own[variable.name]
            }
        }
        return nil
    }

    private mutating func bind(_ bindings: [ProjectFile.Binding]) throws {
        var variables: [Variable] = []
        for binding in bindings where !binding.isFile {
            if let variable = try bind(binding) { variables.append(variable) }
        }
        selection.assign(variables)
        for binding in bindings where binding.isFile {
            if let file = try bind(binding) { try selection.add(file: file.name, from: file.origin) }
        }
    }

    private mutating func bind(_ binding: ProjectFile.Binding) throws -> Variable? {
        let value = try binding.value
        let wanted = value.references
        let isOverridden = !own.isEmpty && own[binding.name] != nil
        var references: [String] = []
        var parts: [Variable] = []
        for reference in wanted {
            var found: Variable?
            do { if !isOverridden { found = try part(of: binding, from: reference) } } catch {
                try note(error, about: binding)
            }
            references.append(found?.origin ?? environment.named(in: reference))
            if let found { parts.append(found) }
        }
        var variable: Variable?
        if !isOverridden, parts.count == wanted.count {
            do {
                variable = try selection.variable(
                    binding.name, composedAs: value, of: parts, at: binding.place.description)
            } catch { try note(error, about: binding) }
        }
        trail.steps.append(.bound(variable, by: binding, references: references))
        return variable
    }

    /// Only an entry that is absent passes the question to a base. One that this key cannot read does not.
    private mutating func part(of binding: ProjectFile.Binding, from reference: String) throws -> Variable {
        var absence: VaultError?
        for candidate in environment.candidates(for: reference) {
            if !ownByReference.isEmpty, binding.wholeReference == nil, let variable = ownByReference[candidate] {
                return variable
            }
            do { return try selection.variable(binding.name, from: candidate) } catch VaultError.noEntry(let name) {
                absence = absence ?? .noEntry(name)
            }
        }
        throw try absence ?? .noEntry(EntryName(reference))
    }

    private mutating func note(_ error: any Error, about binding: ProjectFile.Binding) throws {
        trail.problems.append(try ProjectProblem(error, about: binding.name, at: binding.place, in: environment))
    }
}

extension ProjectFile.Binding {
    /// The reference, where the line is that and nothing else. `$env` is still in it.
    var wholeReference: String? { ReferenceURL.reference(in: text.utf8) ?? (isFile ? text : nil) }

    var value: ComposedValue {
        get throws { try ComposedValue(Bytes((isFile ? ReferenceURL.scheme + (wholeReference ?? text) : text).utf8)) }
    }
}
