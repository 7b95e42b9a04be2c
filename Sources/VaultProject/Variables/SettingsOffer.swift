import VaultText

/// Of some changes, those that would be sealed although they look like settings. That is a guess, so someone must agree.
package struct SettingsOffer {
    package private(set) var names: [String] = []
    /// All the changes, with the offered ones as settings.
    package private(set) var changes: [VariableChange]

    /// The changes are those of one environment.
    package init(_ changes: [VariableChange], in folder: ProjectFolder) throws {
        self.changes = changes
        guard let first = changes.first else { return }
        let resolved = try folder.resolve([folder.read().environment(named: first.environment)], shared: true)[0]
        let guesses = changes.map { change in change.value.map { Sensitivity(name: change.name, value: $0) } }
        let secrets =
            zip(changes, guesses).filter { $1 == .secret }.compactMap(\.0.value)
            + resolved.variables.filter(\.isSecret).compactMap(\.value)
        for (index, change) in changes.enumerated() {
            guard case .set(let value) = change.action, guesses[index] != .secret else { continue }
            // What is in the vault stays there, and a harmless value stays a setting unasked.
            if let present = resolved[change.name], present.source != .project || guesses[index] == .harmless {
                continue
            }
            let holdsSecret = secrets.contains { $0 == value || ($0.count >= 4 && value.firstRange(of: $0) != nil) }
            guard !holdsSecret || guesses[index] == .harmless else { continue }
            names.append(change.name)
            self.changes[index].action = .setting(value)
        }
    }
}
