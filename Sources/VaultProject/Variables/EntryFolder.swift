import VaultEngine
import VaultSystem

extension ProjectFolder {
    /// The folder of the vault where the environment's new secrets go, beside its others. `$env` is still in it, and it
    /// is empty or ends in `/`.
    package func entryFolder(of environment: ProjectEnvironment, in file: ProjectFile) throws -> String {
        let own = Self.entryFolders(in: environment.section, of: environment.name)
        let others = file.sections.lazy.map { Self.entryFolders(in: $0.section, of: $0.name) }
        let folders = own.isEmpty ? others.first { !$0.isEmpty } ?? [] : own
        // Of `$env/api/` and `$env/common/`, the first is the own one in a folder named api.
        let named = folders.first { $0.hasSuffix("/" + Path.name(of: path) + "/") }
        if let folder = named ?? folders.first { return folder }
        let parts = (environment.name == nil ? [] : [ProjectEnvironment.placeholder]) + (try pathFromVault() ?? [])
        return parts.map { $0 + "/" }.joined()
    }

    /// The folders that differ by environment: first those of `use`, the strongest first, and then those that lines
    /// refer to, the most common first.
    private static func entryFolders(in section: ProjectFile.Section, of name: String?) -> [String] {
        func pattern(of folder: String) -> String? {
            guard let name, !ProjectEnvironment.hasPlaceholder(folder) else { return folder }
            var parts = folder.split(separator: "/", omittingEmptySubsequences: false).map(String.init)
            guard let index = parts.firstIndex(of: name) else { return nil }
            parts[index] = ProjectEnvironment.placeholder
            return parts.joined(separator: "/")
        }
        let selected = section.use.map(\.text).filter { $0.hasSuffix("/") && $0 != "/" }.compactMap(pattern)
        var counts: [String: Int] = [:]
        for reference in section.bindings.flatMap({ (try? $0.value.references) ?? [] }) where reference.contains("/") {
            if let folder = pattern(of: Path.folder(of: reference) + "/") { counts[folder, default: 0] += 1 }
        }
        return selected.reversed() + counts.sorted { ($1.value, $0.key) < ($0.value, $1.key) }.map(\.key)
    }
}
