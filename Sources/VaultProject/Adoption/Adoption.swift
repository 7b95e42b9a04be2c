import VaultCore
import VaultEngine
import VaultMigration
import VaultSystem
import VaultText

/// Moves env files into a vault and the `vault.yaml` of the working folder, which it makes or adds to.
package struct Adoption {
    package let vaultPath: String
    private let folder: ProjectFolder
    private let setup: Setup
    private let added: AddedEnvironments?
    package let habits: ProjectHabits

    /// `environments` are those that the user named for an existing project. `entryFolder` ends in `/`.
    package init(_ setup: Setup, adding environments: [String], entryFolder: String?) throws {
        self.setup = setup
        folder = ProjectFolder(try Path.workingFolder(), setup: setup)
        let exists = Path.exists(folder.filePath)
        guard !exists || !environments.isEmpty else { throw ProjectError.alreadyAdopted(path: folder.filePath) }
        added = exists ? try AddedEnvironments(environments, to: folder, entryFolder: entryFolder) : nil
        habits = added?.habits ?? ProjectHabits(folder: entryFolder ?? "")
        vaultPath = try folder.vaultPath() ?? Path.join(folder.path, Setup.fileName)
    }

    package var needsNewVault: Bool { !Path.exists(vaultPath) }
    package var isNewProject: Bool { added == nil }

    /// Each environment once, in the order of its first file.
    package func read(_ files: [(environment: String, path: String)], dialect: DotEnv.Dialect?) throws -> [(
        name: String, files: EnvironmentFiles
    )] {
        var sources: [(name: String, files: EnvironmentFiles)] = []
        for (name, path) in files {
            let index = sources.firstIndex { $0.name == name } ?? sources.count
            if index == sources.count {
                sources.append((name, EnvironmentFiles(dialect: dialect, inherited: setup.variables.itemsWithoutKeys)))
            }
            try sources[index].files.read(path: path)
        }
        guard sources.contains(where: { !$0.files.variables.isEmpty }) else { throw ProjectError.nothingToAdopt }
        return sources
    }

    /// Fails as `carryOut` would, with nothing written. Returns warnings.
    package func rehearse(_ plan: AdoptionPlan) throws -> [String] {
        if let added { return try added.edit(for: plan, entries: absentEntries(of: plan)).warnings }
        _ = try ProjectFile(parsing: plan.projectText, path: folder.filePath)
        _ = try needsNewVault ? plan.entries() : absentEntries(of: plan)
        return []
    }

    private func absentEntries(of plan: AdoptionPlan) throws -> [NamedContent] {
        let entries = try plan.entries()
        return try folder.store().transact { try Self.absent(of: entries, in: &$0) }
    }

    /// The vault must exist by now. Entries go first, so that no line is ever without its value, and running it again
    /// finishes the job. A new `vault.yaml` stays only if it gives every variable back.
    package func carryOut(_ plan: AdoptionPlan) throws {
        let editor = try added?.edit(for: plan, entries: absentEntries(of: plan)).editor
        let changed = VaultError.keptChanging(path: folder.filePath)
        if let editor, try !folder.save(editor, isRehearsal: true) { throw changed }
        let entries = try plan.entries()
        try folder.store().transact { transaction in
            for entry in try Self.absent(of: entries, in: &transaction) {
                try transaction.put(entry.content, at: entry.name)
            }
        }
        if let editor {
            guard try folder.save(editor) else { throw changed }
            return
        }
        try PrivateFile.write(plan.projectText, to: folder.filePath, replacing: false)
        do { try readBack(plan) } catch {
            try Path.remove(folder.filePath)
            throw error
        }
    }

    /// An entry that holds the same value is left as it is, and one that holds another stops everything.
    private static func absent(of entries: [NamedContent], in transaction: inout Transaction) throws -> [NamedContent] {
        var absent: [NamedContent] = []
        var differing: [String] = []
        for entry in entries {
            if let stored = try transaction.content(entry.name) {
                if stored["value"] != entry.content["value"] { differing.append(entry.name.text) }
            } else {
                absent.append(entry)
            }
        }
        guard differing.isEmpty else { throw ProjectError.entriesDiffer(differing) }
        return absent
    }

    /// Reads both files from the disk again, and goes the way that `run` does.
    private func readBack(_ plan: AdoptionPlan) throws {
        let file = try folder.read()
        let store = try folder.store()
        try store.refresh()
        for expected in plan.environments {
            var selection = Selection { store }
            let problems = try file.environment(named: expected.name).add(to: &selection)
            var found: [String: Bytes] = [:]
            for variable in selection.list.variables { found[variable.name] = variable.value }
            let differing = expected.placements.filter { found.removeValue(forKey: $0.name) != $0.value }.map(\.name)
            if let name = problems.first?.name ?? differing.first ?? found.keys.first {
                throw ProjectError.readBackDiffers(environment: expected.name, variable: name)
            }
        }
    }
}
