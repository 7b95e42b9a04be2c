import VaultCore
import VaultCrypto
import VaultMigration
import VaultText

/// One environment as the text of a `.env` file, to be changed over some time and then put back.
package struct EnvironmentEdit {
    package private(set) var text: Bytes
    private let environment: ProjectEnvironment
    private let folder: ProjectFolder
    private let isLocal: Bool
    private let opened: ResolvedEnvironment
    /// The values that have a line in `text`.
    private var shown: [String: Bytes] = [:]

    /// Shows the shared values or, with `local`, the personal overrides alone.
    package init(_ environment: ProjectEnvironment, of folder: ProjectFolder, local: Bool) throws {
        self.environment = environment
        self.folder = folder
        isLocal = local
        opened = try folder.resolve([environment], shared: !local)[0]
        let hidden = opened.problems.filter { $0.kind == .outsideGrants }
        guard hidden.isEmpty || local else { throw UnresolvedProject(hidden) }
        let subject = local ? "Your own values in" : "The shared variables of"
        text = Bytes("# \(subject) \(environment.title). To remove one, delete its line.\n".utf8)
        for variable in opened.variables where !local || variable.isPersonal {
            guard let value = variable.value, !variable.isSealed, let line = DotEnv.line(variable.name, value) else {
                let reason =
                    variable.value == nil ? "has no value yet" : variable.isSealed ? "is protected" : "is not text"
                text += "# \(variable.name) \(reason)\n".utf8
                continue
            }
            text += line
            shown[variable.name] = value
        }
    }

    /// A change for each line that differs, is new or is gone.
    package func changes(in edited: Bytes) throws -> [VariableChange] {
        let variables = try DotEnv(edited).variables
        // That is how a failed save looks, and how one calls off a commit.
        guard !variables.isEmpty || shown.isEmpty || (isLocal && !edited.isEmpty) else { throw VariableError.leftEmpty }
        let gone = Set(shown.keys).subtracting(variables.map(\.name)).sorted()
        return variables.filter { shown[$0.name] != $0.value }.map {
            VariableChange($0.name, in: environment.name, .set($0.value))
        }
            + gone.map { VariableChange($0, in: environment.name, .remove) }
    }

    /// Someone else's change to another variable is no obstacle.
    package func requireUnchangedSinceOpened(_ changes: [VariableChange]) throws {
        try folder.openStore?.refresh()
        let now = try folder.resolve([folder.read().environment(named: environment.name)], shared: !isLocal)[0]
        let changed = changes.filter { ![opened[$0.name]?.value, $0.value].contains(now[$0.name]?.value) }
        guard changed.isEmpty else { throw VariableError.changedMeanwhile(changed.map(\.name)) }
    }

    /// Stores a text that could not be applied, on this machine alone.
    package func keep(_ edited: Bytes) throws -> EntryName {
        let name = try EntryName("unsaved-edits/" + Hex.encode(Random.bytes(6)))
        var content = Content(value: edited)
        content.metadata.note = "An edit of \(environment.title) in \(folder.filePath)"
        try folder.store().put(name, in: .local) { _ in content }
        return name
    }
}
