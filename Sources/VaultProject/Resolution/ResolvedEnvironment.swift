import VaultCore
import VaultEngine
import VaultEnvironment
import VaultText

/// One variable of one environment: what it is, and why.
package struct ResolvedVariable: Sendable, CustomReflectable {
    package enum Source: String, Sendable {
        /// A setting, which stands in `vault.yaml`.
        case project
        case vault
        /// A personal override, or a local entry that hides the shared one.
        case local
    }

    package let name: String
    /// Nil where a problem keeps it from having one. Made up where `isSealed`.
    package let value: Bytes?
    package internal(set) var source: Source
    /// Whether it is masked. A value in the vault that is tagged `not-secret` is not.
    package let isSecret: Bool
    /// What it is read from, with `$env` filled in: nothing for a setting, and several for some composed values.
    package let references: [String]
    /// The entry and field of each reference.
    package internal(set) var targets: [Target] = []
    /// The line or selector that gives it. Nil for a personal override of a variable that the project lacks.
    package let place: Place?
    /// Its line under `vars` or `files`, unless it comes from a selector or an override.
    package internal(set) var binding: ProjectFile.Binding?
    /// The entries and lines that would give it otherwise, the strongest first.
    package internal(set) var hides: [String] = []
    package internal(set) var isOverride = false
    /// Whether it comes from a protected entry that was not opened.
    package internal(set) var isSealed = false
    /// Whether it is one of the variables of a credential set.
    package internal(set) var isFromSet = false

    package var isComposed: Bool { binding.map { $0.wholeReference == nil } == true && !references.isEmpty }
    /// Whether it has a personal value of its own, and not just one of its parts.
    package var isPersonal: Bool { source == .local && !isComposed }
    /// The entry and field that hold exactly this value.
    package var home: Target? { isComposed || isFromSet ? nil : targets.first }

    package var customMirror: Mirror { Mirror(self, children: ["name": name]) }
}

/// The variables of one environment, as `run` would pass them.
package struct ResolvedEnvironment: Sendable {
    package let environment: ProjectEnvironment
    /// In the order of their names.
    package let variables: [ResolvedVariable]
    /// All that `run` would refuse.
    package let problems: [ProjectProblem]
    package let warnings: [String]
    /// What `run` would put into the environment.
    let selected: [Variable]
    private let positions: [String: Int]

    /// Protected entries stay sealed, but for those in `opening`.
    package init(
        _ environment: ProjectEnvironment, overrides: [PersonalOverride] = [], opening: Set<EntryName> = [],
        store: @escaping () throws -> EntryStore
    ) throws {
        var selection = Selection(opensProtected: false, store: store)
        selection.entriesToOpen = opening
        let trail = try environment.resolve(into: &selection, overrides: overrides)
        var problems = trail.problems + environment.unmetRequirements(in: selection, besides: trail.problems)
        // The selection has the last word: one credential set takes away what another gave.
        let given = Set((selection.list.variables + selection.files).map(\.name))
        let variables = try trail.variables(unopened: selection.unopened, in: store).filter {
            $0.value == nil || given.contains($0.name)
        }
        let positions = Dictionary(uniqueKeysWithValues: zip(variables.map(\.name), variables.indices))
        let files = Set(selection.files.map(\.name))
        for variable in selection.list.variables where !files.contains(variable.name) {
            do { try variable.checkFitForEnvironment() } catch {
                guard let place = positions[variable.name].flatMap({ variables[$0].place }) else { continue }
                problems.append(try ProjectProblem(error, about: variable.name, at: place, in: environment))
            }
        }
        self.environment = environment
        self.variables = variables
        self.positions = positions
        self.problems = problems
        warnings = selection.warnings
        selected = selection.list.variables
    }

    package subscript(name: String) -> ResolvedVariable? { positions[name].map { variables[$0] } }

    /// The variables whose value only this machine has.
    package var personalNames: [String] { variables.filter { $0.source == .local }.map(\.name) }

    package func noOverride(of name: String) -> VariableError {
        .noOverride(name, environment: environment.title, known: personalNames)
    }

    /// The values, such as a sealed URL, that still hold a secret's earlier value.
    func staleCopies(in store: EntryStore) -> [ProjectProblem] {
        store.staleCopies(among: selected).compactMap { copy in
            self[copy.variable.name]?.place.map {
                ProjectProblem(
                    kind: .unusable, environment: environment.name, name: copy.variable.name, place: $0,
                    cause: copy.cause)
            }
        }
    }

    /// The selectors that failed. Each may stand for variables that are not listed.
    package var selectorProblems: [ProjectProblem] {
        let places = Set(environment.section.use.map(\.place))
        return problems.filter { places.contains($0.place) && positions[$0.name] == nil }
    }

    /// The variable with its value, or why that cannot be told. Problems of other variables are no obstacle.
    package func variable(_ name: String) throws -> ResolvedVariable {
        let found = self[name]
        let isCertain = found.map { $0.isOverride || $0.binding != nil } == true
        let obstacles = isCertain ? [] : selectorProblems
        guard obstacles.isEmpty else { throw UnresolvedProject(obstacles) }
        guard let found else {
            throw VariableError.unknown(name, environment: environment.title, known: variables.map(\.name))
        }
        guard found.value != nil else { throw UnresolvedProject(problems.filter { $0.name == name }) }
        return found
    }
}

extension ProjectFolder {
    /// Resolves each environment as `run` does. `shared` leaves out local entries and personal overrides. Protected
    /// entries are opened only for the variables that `opening` picks.
    package func resolve(
        _ environments: [ProjectEnvironment], shared: Bool = false,
        opening: (ResolvedVariable) -> Bool = { _ in false }
    ) throws -> [ResolvedEnvironment] {
        var view: EntryStore?
        let source = { [self] in
            let store = try view ?? (shared ? store().withoutLocalEntries : store())
            view = store
            return store
        }
        var count = 0
        return try environments.map { environment in
            let overrides = shared ? [] : try overrides(in: environment)
            let resolved = try ResolvedEnvironment(environment, overrides: overrides, store: source)
            count += resolved.variables.count
            guard count <= ProjectFile.mostVariables else { throw ProjectError.tooManyVariables(path: filePath) }
            let sealed = resolved.variables.filter { $0.isSealed && opening($0) }.flatMap(\.targets).map(\.name)
            guard !sealed.isEmpty else { return resolved }
            return try ResolvedEnvironment(environment, overrides: overrides, opening: Set(sealed), store: source)
        }
    }
}
