import VaultCore
import VaultEngine
import VaultText

/// Environments that `adopt` adds to a project that exists. The lines of the others stay as they are.
struct AddedEnvironments {
    private let folder: ProjectFolder
    /// With the new environments, still empty.
    private var editor: ProjectEditor
    private let others: [ProjectEnvironment]
    private(set) var habits: ProjectHabits

    /// Without `entryFolder`, entries go where the other environments have theirs.
    init(_ names: [String], to folder: ProjectFolder, entryFolder: String?) throws {
        self.folder = folder
        editor = try folder.editor()
        guard !editor.file.environmentNames.isEmpty else { throw ProjectError.noEnvironments(path: folder.filePath) }
        others = try editor.file.environments
        for name in names { try editor.addEnvironment(name) }
        let file = editor.file
        let added = try file.environments(withNames: names)
        let usual = try folder.entryFolder(of: added[0], in: file)
        let pattern = ProjectEnvironment.hasPlaceholder(usual) ? ProjectHabits(pattern: usual) : ProjectHabits()
        habits = entryFolder.map(ProjectHabits.init(folder:)) ?? pattern
        for binding in file.top.vars + file.sections.flatMap(\.section.vars) {
            habits.lines[binding.name, default: []].append(binding.text)
        }
        habits.inherited = Dictionary(uniqueKeysWithValues: zip(names, try folder.resolve(added, shared: true)))
    }

    /// The edited file, once it is shown in memory to give each new environment its files' values, and to change no
    /// other. `entries` are those that the vault lacks.
    func edit(for plan: AdoptionPlan, entries: [NamedContent]) throws -> (editor: ProjectEditor, warnings: [String]) {
        let store = try folder.store().preview { transaction in
            for entry in entries { try transaction.put(entry.content, at: entry.name) }
        }
        var editor = editor
        var warnings: [String] = []
        func resolved(_ name: String?) throws -> ResolvedEnvironment {
            try ResolvedEnvironment(editor.file.environment(named: name)) { store }
        }
        for environment in plan.environments {
            let name = environment.name
            let before = try resolved(name)
            let lines = environment.placements.compactMap { placement -> (name: String, text: String)? in
                let given = before[placement.name]
                let isRight = given?.value == placement.value && given?.binding?.isFile != true
                return isRight ? nil : placement.text.map { (placement.name, $0) }
            }
            try editor.bind(lines, in: name)
            // A line at the top may be another environment's setting, such as DEBUG, and must not come along unasked.
            let own = Set(environment.placements.map(\.name))
            let lacking = editor.file.top.vars.map(\.name).filter { !own.contains($0) }
            let strays = before.variables.map(\.name).filter { !own.contains($0) && habits.inherited[name]?[$0] == nil }
            try editor.omit(Set(lacking + strays), in: name)
            if !lacking.isEmpty {
                warnings.append("\(name) goes without \(lacking.joined(separator: ", ")), which its files lack")
            }
            let after = try resolved(name)
            if let wrong = environment.placements.first(where: { after[$0.name]?.value != $0.value }) {
                throw ProjectError.doesNotFit(environment: name, variable: wrong.name)
            }
            warnings += after.problems.map { "\(name) will not run yet: \($0.message)" }
        }
        for earlier in try folder.resolve(others, shared: true) {
            let now = try resolved(earlier.environment.name)
            let names = (earlier.variables + now.variables).map(\.name)
            guard let changed = names.first(where: { earlier[$0]?.value != now[$0]?.value }) else { continue }
            throw ProjectError.doesNotFit(environment: earlier.environment.title, variable: changed)
        }
        return (editor, warnings)
    }
}
