import VaultCore
import VaultEngine
import VaultEnvironment
import VaultText

/// Changes to variables, worked out in memory: the entries to write and remove, and the new `vault.yaml`.
///
/// A plan exists only if every environment, resolved again, shows the named changes and no others. There are two
/// exceptions, both of which the file asks for: an environment follows the one that it extends, and a value that is
/// read from a changed entry follows that entry. `followers` names those.
package struct VariablePlan {
    package private(set) var outcomes: [VariableOutcome] = []
    package private(set) var followers: [(name: String, environment: String?)] = []
    package private(set) var warnings: [String] = []
    private(set) var editor: ProjectEditor
    private(set) var goals: [VariableGoal] = []
    /// The entries that are no longer needed, each as it was seen.
    private(set) var vacated: [Entry] = []

    private let folder: ProjectFolder
    /// Bases come before the environments that extend them.
    private let before: [ResolvedEnvironment]
    private var goalsByEnvironment: [String?: [String: VariableGoal]] = [:]
    private var keptEntries: Set<EntryName> = []
    private var preview: EntryStore?

    package init(_ changes: [VariableChange], in folder: ProjectFolder) throws {
        do { try self.init(changes, in: folder, removesEntries: true) } catch VariableError.wouldNotRun {
            // A folder under `use` may not be empty, so its last entry stays and is omitted.
            try self.init(changes, in: folder, removesEntries: false)
        }
    }

    private init(_ changes: [VariableChange], in folder: ProjectFolder, removesEntries: Bool) throws {
        self.folder = folder
        editor = try folder.editor()
        before = try folder.resolve(editor.file.environments, shared: true)
            .sorted { $0.environment.lineage.count < $1.environment.lineage.count }
        let homes = VariableHomes(of: folder, file: editor.file, environments: before)
        try setGoals(changes, homes: homes)
        try findVacatedEntries(homes: homes, removing: removesEntries)
        let written = try previewEntries()
        try editTop()
        for earlier in before { try editLines(of: earlier) }
        for earlier in before { try undoSideEffects(on: earlier) }
        for earlier in before { try verify(earlier, written: written) }
    }

    // MARK: The vault

    private mutating func setGoals(_ changes: [VariableChange], homes: VariableHomes) throws {
        let grouped = Dictionary(grouping: changes, by: \.environment)
        // The file may have changed since the names were checked.
        for case let name? in grouped.keys { _ = try editor.file.environment(named: name) }
        for resolved in before {
            for change in grouped[resolved.environment.name] ?? [] {
                var goal = try VariableGoal(change, in: resolved, homes: homes)
                if let base = inheritedGoal(for: change.name, in: resolved), let own = goal.target, base.target != nil,
                    base.change.value == change.value, try !folder.store().contains(own.name, in: .shared)
                {
                    goal.end = base.end
                    goal.writesEntry = false
                }
                goals.append(goal)
                goalsByEnvironment[change.environment, default: [:]][change.name] = goal
            }
        }
    }

    /// The change to the nearest base that has one, if the environment has so far taken the variable from there.
    private func inheritedGoal(for name: String, in resolved: ResolvedEnvironment) -> VariableGoal? {
        let nearest = resolved.environment.lineage.dropLast().reversed().lazy.compactMap {
            goalsByEnvironment[$0]?[name]
        }
        guard let goal = nearest.first else { return nil }
        let (own, base) = (resolved[name], goal.earlier)
        let isOmitted =
            own == nil && resolved.environment.section.omit.count > goal.environment.section.omit.count
            && resolved.environment.section.omit.dropFirst(goal.environment.section.omit.count).contains {
                $0.text == name
            }
        let isSameLine = own?.binding?.owner == base?.binding?.owner && own?.place == base?.place
        return isSameLine && own?.references == base?.references && !isOmitted ? goal : nil
    }

    private func goal(for name: String, in resolved: ResolvedEnvironment) -> VariableGoal? {
        goalsByEnvironment[resolved.environment.name]?[name] ?? inheritedGoal(for: name, in: resolved)
    }

    private mutating func findVacatedEntries(homes: VariableHomes, removing: Bool) throws {
        var settled = Set(goals.compactMap { $0.target?.name })
        // A new reference may name the very entry that a variable leaves.
        for goal in goals {
            guard case .reference(let text) = goal.change.action else { continue }
            let references = try ComposedValue(Bytes(text.utf8)).references
            for environment in before.map(\.environment)
            where environment.lineage.starts(with: goal.environment.lineage) {
                for reference in references.flatMap(environment.candidates) {
                    settled.insert(try folder.store().target(of: reference, in: .shared).name)
                }
            }
        }
        let byName = Dictionary(uniqueKeysWithValues: before.map { ($0.environment.name, $0) })
        for goal in goals {
            guard let earlier = goal.earlier, let home = earlier.home, !settled.contains(home.name) else { continue }
            let found = try homes.vacated(by: earlier, in: goal.environment) { name, environment in
                byName[environment.name].flatMap { self.goal(for: name, in: $0) } != nil
            }
            guard let (name, isNeeded) = found else { continue }
            settled.insert(name)
            if removing, !isNeeded, !mayBeInheritedUnseen(goal),
                let entry = try folder.store().find(name, in: .shared)?.entry
            {
                vacated.append(entry)
            } else {
                keptEntries.insert(name)
            }
        }
    }

    /// Whether an environment that extends the goal's may read its entry, and this member lacks the folder to tell.
    private func mayBeInheritedUnseen(_ goal: VariableGoal) -> Bool {
        before.contains { heir in
            heir.environment.lineage.starts(with: goal.environment.lineage)
                && heir.problems.contains { $0.kind == .outsideGrants && $0.name == goal.name }
        }
    }

    /// Returns the entries whose content changes.
    private mutating func previewEntries() throws -> Set<EntryName> {
        let names = goals.compactMap { $0.target?.name } + vacated.map(\.name)
        guard !names.isEmpty else { return [] }
        let store = try folder.store()
        for name in names { try store.requireWriting(name, in: .shared) }
        var written = Set<EntryName>()
        preview = try store.preview { [goals, vacated] transaction in
            for goal in goals where try goal.store(in: &transaction) {
                written.formUnion(goal.target.map { [$0.name] } ?? [])
            }
            for entry in vacated { try transaction.remove(entry.name) }
        }
        return written
    }

    private func resolvedAgain(_ earlier: ResolvedEnvironment) throws -> ResolvedEnvironment {
        try ResolvedEnvironment(editor.file.environment(named: earlier.environment.name)) { [preview, folder] in
            try preview ?? folder.store().withoutLocalEntries
        }
    }

    // MARK: vault.yaml

    /// What all environments get alike stands once, at the top. What none has any more leaves it.
    private mutating func editTop() throws {
        var lines: [VariableGoal] = []
        var gone = Set<String>()
        for (name, own) in goalsByEnvironment {
            guard let name else { continue }
            try editor.remove(Set(own.values.filter { !$0.isRemoval }.map(\.name)), from: .omit, in: name)
        }
        var now: [String?: ResolvedEnvironment] = [:]
        for (name, named) in Dictionary(grouping: goals, by: \.name) {
            if named.allSatisfy(\.isRemoval) {
                if before.allSatisfy({ $0[name] == nil || goal(for: name, in: $0) != nil }) { gone.insert(name) }
                continue
            }
            let first = named[0]
            guard named.count == before.count, named.allSatisfy({ $0.line == first.line && $0.isFile == first.isFile })
            else { continue }
            if now.isEmpty { for earlier in before { now[earlier.environment.name] = try resolvedAgain(earlier) } }
            let isNeeded = named.contains { goal in
                now[goal.environment.name].map { !goal.isReached(in: $0) && $0[name]?.binding?.owner == nil } == true
            }
            if isNeeded { lines.append(first) }
        }
        try bind(lines, in: nil)
        try editor.unbind(gone, in: nil)
        for name in editor.file.environmentNames { try editor.remove(gone, from: .omit, in: name) }
    }

    private mutating func editLines(of earlier: ResolvedEnvironment) throws {
        let name = earlier.environment.name
        guard let own = goalsByEnvironment[name]?.values else { return }
        try editor.unbind(Set(own.filter(\.isRemoval).map(\.name)), in: name)
        let now = try resolvedAgain(earlier)
        let open = own.filter { !$0.isReached(in: now) }
        try bind(open, in: name)
        if let name { try editor.omit(Set(open.filter(\.isRemoval).map(\.name)), in: name) }
    }

    private mutating func bind(_ goals: [VariableGoal], in environment: String?) throws {
        for areFiles in [false, true] {
            let lines = goals.filter { $0.isFile == areFiles }.compactMap { goal in goal.line.map { (goal.name, $0) } }
            try editor.bind(lines, in: environment, asFiles: areFiles)
        }
    }

    /// Where a shared line or folder would pass the change on to a variable that was not named, the environment gets
    /// a line of its own that keeps it as it was.
    private mutating func undoSideEffects(on earlier: ResolvedEnvironment) throws {
        guard let name = earlier.environment.name else { return }
        let now = try resolvedAgain(earlier)
        let strays = now.variables.map(\.name).filter { earlier[$0] == nil && goal(for: $0, in: earlier) == nil }
        try editor.omit(Set(strays), in: name)
        let lost = earlier.variables.filter {
            now[$0.name]?.binding?.text != $0.binding?.text && goal(for: $0.name, in: earlier) == nil
        }
        for areFiles in [false, true] {
            let lines = lost.filter { ($0.binding?.isFile == true) == areFiles }.map {
                ($0.name, $0.binding?.text ?? ReferenceURL.scheme + $0.references[0])
            }
            try editor.bind(lines, in: name, asFiles: areFiles)
        }
    }

    // MARK: The proof

    private mutating func verify(_ earlier: ResolvedEnvironment, written: Set<EntryName>) throws {
        let environment = earlier.environment
        let now = try resolvedAgain(earlier)
        let own = goalsByEnvironment[environment.name] ?? [:]
        let known = Set(earlier.problems.map(\.name)).subtracting(own.keys)
        let problems = now.problems.filter { problem in
            // A member without this environment's folder cannot look there. Those who can will inherit the variable.
            let isOnlyUnseen =
                problem.kind == .outsideGrants && own[problem.name] == nil
                && inheritedGoal(for: problem.name, in: earlier) != nil
            return !known.contains(problem.name) && !isOnlyUnseen
        }
        guard problems.isEmpty else { throw VariableError.wouldNotRun(problems) }

        if let preview, !own.isEmpty { warnings += now.staleCopies(in: preview).map { "\($0.name): \($0.cause)" } }

        let lineage: [String?] = environment.lineage.isEmpty ? [nil] : environment.lineage
        let ownEntries = Set(lineage.flatMap { goalsByEnvironment[$0]?.values.compactMap { $0.target?.name } ?? [] })
        for name in Set((earlier.variables + now.variables).map(\.name)).sorted() {
            let (old, new) = (earlier[name], now[name])
            let changed = new?.targets.map(\.name).filter(written.contains) ?? []
            let isSame =
                changed.isEmpty && old?.value == new?.value && old?.references == new?.references
                && old?.binding?.isFile ?? false == new?.binding?.isFile ?? false
            if let goal = own[name] {
                try record(goal, in: now, isSame: isSame)
                continue
            }
            guard !isSame else { continue }
            let readsOwnEntry =
                !changed.isEmpty && changed.allSatisfy(ownEntries.contains) && old != nil
                && old?.binding?.text == new?.binding?.text
            guard readsOwnEntry || inheritedGoal(for: name, in: earlier) != nil else {
                throw VariableError.alsoChanges(name, environment: environment.title, entry: changed.first?.text)
            }
            followers.append((name, environment.name))
        }
    }

    private mutating func record(_ goal: VariableGoal, in now: ResolvedEnvironment, isSame: Bool) throws {
        guard goal.isReached(in: now) else { throw ProjectError.cannotEdit(path: folder.filePath) }
        if let original = goal.change.original, original.isComposed, let new = now[goal.name],
            !new.isSealed, new.value != original.value
        {
            throw VariableError.composedDiffers(
                goal.name, environment: now.environment.title, parts: original.references)
        }
        outcomes.append(
            VariableOutcome(
                environment: goal.environment.name, name: goal.name,
                effect: goal.isRemoval
                    ? .removed : isSame ? .unchanged : goal.earlier?.value == nil ? .added : .replaced,
                entry: goal.target?.name, earlier: goal.earlier,
                keptEntry: (goal.earlier?.home?.name).flatMap { keptEntries.contains($0) ? $0 : nil }))
    }
}
