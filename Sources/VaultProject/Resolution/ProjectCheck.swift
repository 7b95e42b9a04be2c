import VaultCore
import VaultEngine
import VaultSystem

/// All that `run` would refuse in some projects, and what only looks like a slip. It goes by the shared entries
/// alone, as CI does, and opens no protected one.
package struct ProjectCheck {
    package private(set) var problems: [ProjectProblem] = []
    /// Variables that an environment lacks, and entries that no project uses.
    package private(set) var doubts: [ProjectProblem] = []
    package private(set) var warnings: [String] = []
    /// For each environment that needs a folder which this key cannot read, the first such line.
    package private(set) var skipped: [ProjectProblem] = []
    package private(set) var checkedCount = 0

    private var used: [String: Set<EntryName>] = [:]
    private var checked: [(folder: ProjectFolder, file: ProjectFile, environments: [ProjectEnvironment])] = []

    /// `listed` is the value of `-e`. Of several projects, each is checked in those of the environments that it has.
    package init(_ folders: [ProjectFolder], environments listed: String?) throws {
        let files = try folders.map { try $0.read() }
        let known = files.flatMap(\.environmentNames).reduce(into: [String]()) { if !$0.contains($1) { $0.append($1) } }
        let wanted = try listed.flatMap { try ProjectFile.names(listed: $0, among: known, path: files[0].path) }
        var stores: [Store] = []
        for (folder, file) in zip(folders, files) {
            _ = stores.first(where: folder.share)
            try check(folder, file, wanted: wanted)
            stores += folder.openStore.map { store in stores.contains { $0 === store } ? [] : [store] } ?? []
        }
        for store in stores { try findUnusedEntries(in: store) }
    }

    private mutating func check(_ folder: ProjectFolder, _ file: ProjectFile, wanted: [String]?) throws {
        let isWanted = { (environment: ProjectEnvironment) in wanted?.contains(environment.name ?? "") ?? true }
        // Gaps show only beside the other environments, so those are resolved too where the limit allows.
        let environments =
            if let wanted {
                try (try? file.environments)
                    ?? file.environments(withNames: file.environmentNames.filter(wanted.contains))
            } else {
                try file.environments
            }
        let shared = try folder.resolve(environments, shared: true)
        used[folder.path] = Set(shared.flatMap(\.variables).flatMap(\.targets).map(\.name))
        var readable: [ProjectEnvironment] = []
        for resolved in shared where isWanted(resolved.environment) {
            if let refusal = resolved.problems.first(where: { $0.kind == .outsideGrants }) {
                skipped.append(refusal)
                continue
            }
            checkedCount += 1
            readable.append(resolved.environment)
            problems += resolved.problems
            if let store = folder.openStore { problems += resolved.staleCopies(in: store.withoutLocalEntries) }
            warnings += resolved.warnings.filter { !warnings.contains($0) }
        }
        checked.append((folder, file, readable))
        findGaps(among: shared.filter(\.selectorProblems.isEmpty), optional: file.optional, where: isWanted)
    }

    private mutating func findGaps(
        among environments: [ResolvedEnvironment], optional: [ProjectFile.Item],
        where isWanted: (ProjectEnvironment) -> Bool
    ) {
        let optional = Set(optional.map(\.text))
        var sets = Set<String>()
        for row in VariableComparison.rows(of: environments) where row.variables.contains(where: { $0 == nil }) {
            guard let sample = row.variables.lazy.compactMap({ $0 }).first, let place = sample.place else { continue }
            // A credential set gives some twenty variables, and the first stands for all.
            guard !sample.isFromSet || sets.insert(sample.references[0]).inserted, !optional.contains(row.name) else {
                continue
            }
            let having = environments.filter { $0[row.name] != nil }.map(\.environment.title)
            let named = having.prefix(4).joined(separator: ", ") + (having.count > 4 ? " and others" : "")
            for resolved in environments where resolved[row.name] == nil && isWanted(resolved.environment) {
                guard !resolved.problems.contains(where: { $0.name == row.name }) else { continue }
                doubts.append(
                    ProjectProblem(
                        kind: .gap, environment: resolved.environment.name, name: row.name, place: place,
                        cause: "missing here, and set only in \(named)"))
            }
        }
    }

    /// Looks in each project's own folders and, where all projects of the vault are being checked, in all of `ENV/`.
    private mutating func findUnusedEntries(in store: Store) throws {
        let own = checked.filter { $0.folder.openStore === store }
        guard let first = own.first?.folder else { return }
        let others = try first.neighbours().filter { used[$0.path] == nil }
        var known = Set(own.flatMap { used[$0.folder.path] ?? [] })
        for other in others {
            // What a project that cannot be read uses is not known.
            guard let entries = try? other.entriesInUse() else { return }
            known.formUnion(entries)
        }
        for isWhole in others.isEmpty ? [false, true] : [false] {
            for (folder, file, environments) in own {
                for environment in environments {
                    guard let name = environment.name else { continue }
                    let prefix =
                        isWhole ? name + "/" : environment.named(in: try folder.entryFolder(of: environment, in: file))
                    for entry in try store.names(prefix: prefix, in: .shared) where known.insert(entry).inserted {
                        doubts.append(
                            ProjectProblem(
                                kind: .unused, environment: name, name: entry.text,
                                place: Place(path: file.path, line: 1), cause: "no project uses this entry"))
                    }
                }
            }
        }
    }
}
