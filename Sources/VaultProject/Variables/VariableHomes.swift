import VaultCore
import VaultEngine
import VaultEnvironment
import VaultText

/// Decides which entry holds a variable, from the project as it is before a change.
final class VariableHomes {
    private struct Reader {
        let environment: ProjectEnvironment
        let variable: ResolvedVariable
    }

    private let folder: ProjectFolder
    private let file: ProjectFile
    private var readers: [EntryName: [Reader]] = [:]
    private var entryFolders: [String?: String] = [:]
    private var selectedNames: [String?: [String: String]] = [:]
    /// Finding the other projects takes a walk, so it is put off until an answer depends on them.
    private lazy var usedNearby: Set<EntryName> = Set(
        ((try? folder.neighbours()) ?? []).flatMap { (try? $0.entriesInUse()) ?? [] })

    init(of folder: ProjectFolder, file: ProjectFile, environments: [ResolvedEnvironment]) {
        self.folder = folder
        self.file = file
        for resolved in environments {
            for variable in resolved.variables {
                let reader = Reader(environment: resolved.environment, variable: variable)
                for target in variable.targets { readers[target.name, default: []].append(reader) }
            }
        }
    }

    /// Where a new value of the secret goes, and the reference to it for `vault.yaml`. That is the entry which holds
    /// it now, if that is its own, and else a new one beside the environment's others.
    func home(for name: String, in resolved: ResolvedEnvironment) throws -> (target: Target, reference: String) {
        let environment = resolved.environment
        if let variable = resolved[name], let home = try ownHome(of: variable, in: environment) { return home }
        let reference = try entryFolder(of: environment) + (selectedNames(in: environment)[name] ?? name)
        let entry = try EntryName(environment.named(in: reference))
        if let stored = try folder.store().find(entry, in: .shared)?.entry.current() {
            let others = (readers[entry] ?? []).filter { !$0.variable.isComposed && $0.variable.name != name }
            guard stored["value"] != nil, others.isEmpty, !usedNearby.contains(entry) else {
                throw VariableError.entryTaken(entry, variable: name)
            }
        }
        return (Target(name: entry, field: nil), reference)
    }

    /// The entry that holds the variable and nothing else, and whether something besides `leaving` still needs it.
    func vacated(
        by variable: ResolvedVariable, in environment: ProjectEnvironment, leaving: (String, ProjectEnvironment) -> Bool
    ) throws -> (entry: EntryName, isNeeded: Bool)? {
        guard let home = variable.home, try ownHome(of: variable, in: environment)?.target == home,
            let stored = try folder.store().find(home.name, in: .shared)?.entry.current()
        else { return nil }
        let isRead = readers[home.name]?.contains { !leaving($0.variable.name, $0.environment) } == true
        let hasMore = stored.fields.count { !$0.isBookkeeping && $0.name != Field.serviceName } > 1
        return (home.name, isRead || hasMore || usedNearby.contains(home.name))
    }

    private func ownHome(of variable: ResolvedVariable, in environment: ProjectEnvironment) throws
        -> (target: Target, reference: String)?
    {
        guard variable.home != nil else { return nil }
        let store = try folder.store()
        // With `$env` in it, this is the environment's own entry even while a base's gives the value.
        let reference = variable.binding?.wholeReference ?? variable.references[0]
        let target = try store.target(of: environment.named(in: reference), in: .shared)
        let stored = try store.find(target.name, in: .shared)?.entry.current()
        // An entry made for one field would hide the base's other fields.
        guard stored.map({ $0.kind == .secret }) ?? !reference.contains(":") else { return nil }
        let others = (readers[target.name] ?? []).filter { $0.variable.targets.contains(target) }
        let hasAlias = others.contains { $0.variable.name != variable.name && !$0.variable.isComposed }
        guard !hasAlias || Self.isNamed(target, after: variable.name) else { return nil }

        let parts = target.name.text.split(separator: "/").map(String.init)
        guard let name = environment.name, !ProjectEnvironment.hasPlaceholder(reference), !parts.contains(name),
            target.name.part(after: environment.named(in: try entryFolder(of: environment))) == nil
        else { return (target, reference) }
        // An entry outside the environment's folders, such as stripe/live, is its own while nothing else reads it.
        let isAlone =
            variable.binding != nil && !parts.contains(where: file.environmentNames.contains)
            && others.allSatisfy { $0.environment.lineage.contains(name) }
            && (variable.binding?.owner == name || file.sections.count == 1) && !usedNearby.contains(target.name)
        return isAlone ? (target, reference) : nil
    }

    /// Where `use` selects the environment's own folder: the entry there that gives each variable, even if a line hides
    /// it. A second one, such as `DB_URL` beside `db-url`, would clash with it.
    private func selectedNames(in environment: ProjectEnvironment) throws -> [String: String] {
        if let known = selectedNames[environment.name] { return known }
        let prefix = environment.named(in: try entryFolder(of: environment))
        var names: [String: String] = [:]
        if environment.section.use.contains(where: { environment.named(in: $0.text) == prefix }) {
            for entry in try folder.store().names(prefix: prefix, in: .shared) {
                guard let rest = entry.part(after: prefix) else { continue }
                names[VariableName.derived(from: rest, field: "value", keepingCase: false)] = rest
            }
        }
        selectedNames[environment.name] = names
        return names
    }

    private func entryFolder(of environment: ProjectEnvironment) throws -> String {
        let found = try entryFolders[environment.name] ?? folder.entryFolder(of: environment, in: file)
        entryFolders[environment.name] = found
        return found
    }

    /// As `db-password` is after `DB_PASSWORD`.
    private static func isNamed(_ target: Target, after variable: String) -> Bool {
        let letters = { (text: String) in text.lowercased().filter { $0.isLetter || $0.isNumber } }
        return letters(target.name.lastPart + (target.field ?? "")) == letters(variable)
    }
}
