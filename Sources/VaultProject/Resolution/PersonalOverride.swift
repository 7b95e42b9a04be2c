import VaultCore
import VaultEngine
import VaultSystem
import VaultText

/// One member's own value for a variable, in one environment of one project. It is the local entry
/// `overrides/PROJECT/ENV/VARIABLE`, so it needs no line in `vault.yaml` and reaches nothing else.
package struct PersonalOverride: Sendable {
    package let variable: String
    package let entry: EntryName
}

extension ProjectFolder {
    private static let overridesFolder = "overrides"

    package func overrides(in environment: ProjectEnvironment) throws -> [PersonalOverride] {
        // A project of settings alone runs without a vault or a key.
        guard try environment.needsVault || hasLocalEntries() else { return [] }
        let entries = try store().names(prefix: Self.overridesFolder + "/", in: .local)
        guard !entries.isEmpty else { return [] }
        let folder = try overrideFolder(of: environment)
        return entries.compactMap { entry in
            guard let variable = entry.part(after: folder), ProjectFile.fault(inVariableName: variable) == nil else {
                return nil
            }
            return PersonalOverride(variable: variable, entry: entry)
        }
    }

    func overrideEntry(for variable: String, in environment: ProjectEnvironment) throws -> EntryName {
        try EntryName(overrideFolder(of: environment) + variable)
    }

    private func overrideFolder(of environment: ProjectEnvironment) throws -> String {
        let parts = [Self.overridesFolder] + (try pathFromVault() ?? path.split(separator: "/").map(String.init))
        return NFC.normalize((parts + [environment.name ?? "-"]).joined(separator: "/") + "/")
    }

    /// The folders from the vault's down to the project's, which are the same in every clone. Nil where the project
    /// lies elsewhere.
    func pathFromVault() throws -> [String]? {
        guard let top = FileStatus(path: Path.folder(of: try store().path)) else { return nil }
        var (folder, parts) = (path, [String]())
        while FileStatus(path: folder)?.isSameFile(as: top) != true {
            guard folder.utf8.count > 1 else { return nil }
            parts.insert(Path.name(of: folder), at: 0)
            folder = Path.folder(of: folder)
        }
        return parts
    }

    func hasLocalEntries() -> Bool {
        guard let vault = try? vaultPath() else { return false }
        var setup = setup
        setup.vaultPath = vault
        return setup.hasLocalEntries
    }
}

extension ProjectEnvironment {
    fileprivate var needsVault: Bool {
        get throws {
            try !section.use.isEmpty || !section.files.isEmpty
                || section.vars.contains { try !$0.value.references.isEmpty }
        }
    }
}
