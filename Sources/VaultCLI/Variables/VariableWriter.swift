import VaultProject

/// Makes changes to variables, shared or with `--local` personal, and says what became of them.
struct VariableWriter {
    private let folder: ProjectFolder
    private let isLocal: Bool
    private let context: Context

    init(_ folder: ProjectFolder, _ arguments: Arguments, _ context: Context) {
        self.folder = folder
        self.context = context
        isLocal = arguments.has(.local)
    }

    /// `isQuiet` leaves out the line for each change, where the caller sums them up.
    @discardableResult
    func write(
        _ changes: [VariableChange], purging: Bool = false, isQuiet: Bool = false,
        review: (VariablePlan) throws -> Void = { _ in }
    ) throws -> [VariableOutcome] {
        guard !changes.isEmpty else { return [] }
        guard !isLocal else {
            let outcomes = try folder.changeOverrides(changes, purging: purging)
            if !isQuiet { for outcome in outcomes { context.confirmDone(Self.personal(outcome)) } }
            return outcomes
        }
        let plan = try folder.change(changes, purging: purging, review: review)
        if !isQuiet { for outcome in plan.outcomes { context.confirmDone(Self.shared(outcome)) } }
        tellOfSideEffects(of: plan)
        return plan.outcomes
    }

    /// Lets the user put into `vault.yaml` what would otherwise be sealed although it looks like a setting.
    func offeringSettings(among changes: [VariableChange], isAgreed: Bool) throws -> [VariableChange] {
        guard !isLocal, isAgreed || context.console.terminal != nil else { return changes }
        let offer = try SettingsOffer(changes, in: folder)
        guard !offer.names.isEmpty else { return changes }
        return try isAgreed || context.agreesToPlainSettings(offer.names) ? offer.changes : changes
    }

    private func tellOfSideEffects(of plan: VariablePlan) {
        let sealed = plan.outcomes.filter { $0.entry != nil && $0.earlier?.source == .project }
        if !sealed.isEmpty {
            context.note("Now in the vault, and no longer a setting: \(Self.list(sealed)). --plain makes a setting.")
        }
        let detached = plan.outcomes.filter { $0.entry != nil && $0.earlier?.isComposed == true }
        if !detached.isEmpty { context.note("No longer made from other secrets: \(Self.list(detached)).") }
        for outcome in plan.outcomes {
            if let entry = outcome.keptEntry { context.note("The entry '\(entry)' stays, since it is still needed.") }
        }
        if !plan.followers.isEmpty {
            context.note("Changed with it: " + Self.list(plan.followers.map { ($0.name, $0.environment) }) + ".")
        }
        for warning in plan.warnings { context.warn(warning) }
        let hidden = (try? folder.hiddenByPersonalValues(plan.outcomes)) ?? []
        if !hidden.isEmpty {
            context.warn("on this machine your local value hides \(Self.list(hidden)); change that one with --local")
        }
    }

    private static func shared(_ outcome: VariableOutcome) -> String {
        let subject = outcome.name + (outcome.environment.map { " in " + $0 } ?? "")
        let home = outcome.entry.map { "as '\($0)'" } ?? "in vault.yaml"
        return switch outcome.effect {
        case .added: "Added \(subject), \(home)."
        case .replaced: "Set \(subject), \(home)."
        case .unchanged: "\(subject) already has that value."
        case .removed: "Removed \(subject)."
        }
    }

    private static func personal(_ outcome: VariableOutcome) -> String {
        let subject = "your own \(outcome.name)" + (outcome.environment.map { " in " + $0 } ?? "")
        return outcome.effect == .removed ? "Removed \(subject)." : "Set \(subject), on this machine alone."
    }

    private static func list(_ outcomes: [VariableOutcome]) -> String {
        list(outcomes.map { ($0.name, $0.environment) })
    }

    /// As `A (dev, prod), B (dev)`.
    private static func list(_ variables: [(name: String, environment: String?)]) -> String {
        Dictionary(grouping: variables, by: \.name).sorted { $0.key < $1.key }.map { name, places in
            let environments = places.compactMap(\.environment)
            return environments.isEmpty ? name : "\(name) (\(environments.joined(separator: ", ")))"
        }.joined(separator: ", ")
    }
}

extension Context {
    func agreesToPlainSettings(_ names: [String]) throws -> Bool {
        note("These look like settings, not secrets: " + names.joined(separator: ", "))
        return try console.confirm("Write them into vault.yaml, for all who can read the repository?") == true
    }
}
