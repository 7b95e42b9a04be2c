import VaultEngine
import VaultProject

/// The environments and variables of the nearest project, for completion.
struct ProjectCompleter {
    private let folder: ProjectFolder
    private let file: ProjectFile

    init?(setup: Setup) {
        guard let folder = try? ProjectFolder.nearest(setup), let file = try? folder.read() else { return nil }
        self.folder = folder
        self.file = file
    }

    var environments: [String] { file.environmentNames }

    /// What may follow the last comma of `typed`, each with the list so far before it.
    func environmentLists(from typed: String) -> [String] {
        let listed = typed.split(separator: ",", omittingEmptySubsequences: false).dropLast().map(String.init)
        guard !listed.isEmpty else { return environments + (environments.contains("all") ? [] : ["all"]) }
        return environments.filter { !listed.contains($0) }.map { (listed + [$0]).joined(separator: ",") }
    }

    /// Those of the listed environments or, with none, of all. Without a key, those that the file itself names.
    func variables(in listed: [String]) -> [String] {
        let chosen =
            (try? listed.isEmpty ? file.environments : file.environments(listed: listed.joined(separator: ","))) ?? []
        let resolved = try? folder.resolve(chosen).flatMap(\.variables).map(\.name)
        return Set(resolved ?? chosen.flatMap(\.section.bindings).map(\.name)).sorted()
    }
}
