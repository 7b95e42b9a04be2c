import VaultCore
import VaultEnvironment
import VaultMigration
import VaultText

/// Where each variable of a project's env files goes, and the `vault.yaml` that gives it back.
package struct AdoptionPlan: Sendable {
    package struct Placement: Sendable, CustomReflectable {
        package let name: String
        package let value: Bytes
        package var sensitivity: Sensitivity
        /// The entry that is to hold it, with `$env` still in its name. Nil if `vault.yaml` says all.
        var reference: String?
        /// What `vault.yaml` says for it. Nil where the project gives it that value already.
        var text: String?

        package var isStored: Bool { reference != nil }

        package var customMirror: Mirror { Mirror(self, children: ["name": name]) }
    }

    package struct Environment: Sendable {
        package let name: String
        package var placements: [Placement]
    }

    package private(set) var environments: [Environment] = []
    private let sources: [(name: String, files: EnvironmentFiles)]
    private let plain: Set<String>
    private let habits: ProjectHabits

    /// `plain` names the variables that the user wants in `vault.yaml`.
    package init(
        _ sources: [(name: String, files: EnvironmentFiles)], plain: Set<String> = [],
        habits: ProjectHabits = ProjectHabits()
    ) throws(ProjectError) {
        self.sources = sources
        self.plain = plain
        self.habits = habits
        for name in plain.sorted() where !sources.contains(where: { $0.files.variable(name) != nil }) {
            throw .noSuchVariable
        }
        environments = sources.map { Environment(name: $0.name, placements: placements(of: $0.files)) }
        keepLookalikesOfStoredValues()
        for (index, source) in sources.enumerated() { try spell(environmentAt: index, from: source.files) }
        try refuseSecretsInPlainValues()
    }

    /// What goes into the vault.
    package func entries() throws(VaultError) -> [NamedContent] {
        var entries: [NamedContent] = []
        for environment in environments {
            for placement in environment.placements {
                guard let name = entryName(of: placement, in: environment) else { continue }
                var content = Content(value: placement.value)
                if placement.sensitivity != .secret { content.metadata.tags = [Metadata.notSecretTag] }
                entries.append(NamedContent(try EntryName(name), content))
            }
        }
        return entries
    }

    package func entryName(of placement: Placement, in environment: Environment) -> String? {
        placement.reference.map { ProjectEnvironment.text($0, naming: environment.name) }
    }

    /// The stored settings that could go into `vault.yaml` too, with the plan in which they do. Nil if there are none.
    package func offer() -> (names: [String], plan: AdoptionPlan)? {
        let all = environments.flatMap(\.placements)
        let secretValues = Set(all.filter { $0.sensitivity == .secret }.map(\.value))
        var seen = Set(all.filter { secretValues.contains($0.value) }.map(\.name))
        // The others keep some in the vault, and a variable has one home.
        let settings = all.filter {
            $0.sensitivity == .setting && $0.isStored && habits.usualReference(of: $0.name) == nil
        }
        var names = settings.filter { seen.insert($0.name).inserted }.map(\.name)
        while !names.isEmpty {
            do { return (names, try AdoptionPlan(sources, plain: plain.union(names), habits: habits)) } catch {
                guard case .cannotBePlain(let name, _) = error, let index = names.firstIndex(of: name) else { break }
                names.remove(at: index)
            }
        }
        return nil
    }

    /// A value is at least as sensitive as what it is made from.
    private func placements(of files: EnvironmentFiles) -> [Placement] {
        var sensitivities: [Sensitivity] = []
        var latest: [String: Sensitivity] = [:]
        for definition in files.assignments {
            var sensitivity = Sensitivity(name: definition.name, value: definition.value)
            for fill in definition.fills where !Sensitivity.isBoolean(definition.value) {
                sensitivity = max(sensitivity, fill.assignment.map { sensitivities[$0] } ?? .secret)
            }
            sensitivities.append(sensitivity)
            latest[definition.name] = plain.contains(definition.name) ? .harmless : sensitivity
        }
        return files.variables.map {
            Placement(name: $0.name, value: $0.value, sensitivity: latest[$0.name] ?? .secret)
        }
    }

    /// With `DB_PASSWORD=3000`, `PORT=3000` would put a stored value into `vault.yaml`. So it is stored too, and that
    /// may in turn hold back another.
    private mutating func keepLookalikesOfStoredValues() {
        var added = Set(environments.flatMap(\.placements).filter { $0.sensitivity != .harmless }.map(\.value))
        while !added.isEmpty {
            let stored = added
            added = []
            for environment in environments.indices {
                for (index, placement) in environments[environment].placements.enumerated()
                where placement.sensitivity == .harmless && !plain.contains(placement.name) {
                    guard Self.parts(of: placement.value).contains(where: stored.contains) else { continue }
                    environments[environment].placements[index].sensitivity = .setting
                    added.insert(placement.value)
                }
            }
        }
    }

    /// The value, and each run of 3 bytes or more in it. A harmless value is short.
    private static func parts(of value: Bytes) -> [Bytes] {
        [value] + value.indices.flatMap { start in value.indices.dropFirst(start + 2).map { Bytes(value[start...$0]) } }
    }

    /// Decides which values get an entry, and then what each line says.
    private mutating func spell(environmentAt index: Int, from files: EnvironmentFiles) throws(ProjectError) {
        var placements = environments[index].placements
        let inherited = habits.inherited[environments[index].name]
        var references: [String: String] = [:]
        var stored: [String: Bytes] = [:]
        var open: [Int] = []
        for (position, placement) in placements.enumerated() {
            let name = placement.name
            if let given = inherited?[name], given.value == placement.value, given.binding?.isFile != true {
                if given.home != nil, let reference = given.references.first {
                    (references[name], stored[reference]) = (reference, given.value)
                }
                continue
            }
            open.append(position)
            let usual = plain.contains(name) ? nil : habits.usualReference(of: name)
            guard usual != nil || placement.sensitivity != .harmless else { continue }
            // Two variables that share an entry elsewhere may differ here.
            let usualHoldsOtherValue = usual.flatMap { stored[$0] }.map { $0 != placement.value } ?? false
            let reference = (usualHoldsOtherValue ? nil : usual) ?? habits.folder + name
            placements[position].reference = reference
            (references[name], stored[reference]) = (reference, placement.value)
        }
        for position in open where habits.usualReference(of: placements[position].name) == nil {
            let (name, value) = (placements[position].name, placements[position].value)
            guard let line = habits.line(of: name, giving: value, from: stored) else { continue }
            if let unneeded = placements[position].reference { stored[unneeded] = nil }
            (placements[position].text, placements[position].reference, references[name]) = (line, nil, nil)
        }
        let spelling = PlainSpelling(files: files, references: references, plain: plain)
        let variables = files.variables
        for position in open where placements[position].text == nil {
            placements[position].text = try spelling.text(for: variables[position])
        }
        environments[index].placements = placements
    }

    /// A password written out inside a `--plain` URL is surely an oversight, and must not reach vault.yaml.
    private func refuseSecretsInPlainValues() throws(ProjectError) {
        let all = environments.flatMap(\.placements)
        let secrets = all.filter {
            $0.sensitivity == .secret && $0.value.count >= (Sensitivity.suggestsSecret($0.name) ? 4 : 8)
        }
        for placement in all where plain.contains(placement.name) {
            let written = (try? ComposedValue(Bytes((placement.text ?? "").utf8)))?.literals ?? []
            for secret in secrets where written.contains(where: { $0.firstRange(of: secret.value) != nil }) {
                throw .cannotBePlain(name: placement.name, reason: "it spells out the value of \(secret.name)")
            }
        }
    }
}
