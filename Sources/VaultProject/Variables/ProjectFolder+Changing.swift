import VaultCore
import VaultEngine
import VaultText

extension ProjectFolder {
    /// Makes the changes, or none. `review` sees the plan first, and throws to stop it.
    ///
    /// The two files cannot change at once. So new values are stored first, then `vault.yaml` is replaced, and only
    /// then are the entries removed that it no longer names. Wherever this stops, no value is lost and no line is left
    /// without its entry. Running it again finishes the job.
    @discardableResult
    package func change(
        _ changes: [VariableChange], purging: Bool = false, review: (VariablePlan) throws -> Void = { _ in }
    ) throws -> VariablePlan {
        let first = try VariablePlan(changes, in: self)
        try review(first)
        var plan = first
        while try !carryOut(plan, purging: purging) {
            // Another writer got to vault.yaml first, and may have stored what its lines refer to.
            try openStore?.refresh()
            plan = try VariablePlan(changes, in: self)
        }
        return first
    }

    private func carryOut(_ plan: VariablePlan, purging: Bool) throws -> Bool {
        let stores = plan.goals.contains { $0.target != nil }
        let removesLater = plan.editor.hasChanges
        let removeVacated = { (transaction: inout Transaction) in
            // An entry that someone has set meanwhile is needed again.
            for entry in plan.vacated where try transaction.entry(entry.name) == entry {
                try transaction.remove(entry.name, purge: purging)
            }
        }
        if stores || (!removesLater && !plan.vacated.isEmpty) {
            guard try save(plan.editor, isRehearsal: true) else { return false }
            try store().transact { transaction in
                for goal in plan.goals { try goal.store(in: &transaction) }
                if !removesLater { try removeVacated(&transaction) }
            }
        }
        guard try save(plan.editor) else { return false }
        guard removesLater, !plan.vacated.isEmpty else { return true }
        do { try store().transact(removeVacated) } catch {
            // A vault that refuses the write must not leave the variable half removed.
            try? restore(plan.editor)
            throw error
        }
        return true
    }

    /// Puts `vault.yaml` back as it was before `editor` was saved, unless someone has changed it since.
    private func restore(_ editor: ProjectEditor) throws { _ = try replace(editor.text, with: editor.original) }

    /// Adds an environment that takes from `base` each variable that it lacks.
    package func addEnvironment(_ name: String, extending base: String) throws {
        while true {
            var editor = try editor()
            try editor.addEnvironment(name, extending: base)
            if try save(editor) { return }
        }
    }

    /// A removal for each of the environments that has the variable, or with `local` a personal value for it. Unless
    /// `ignoringMissing`, one of them must.
    package func removals(
        of names: [String], from environments: [ProjectEnvironment], local: Bool, ignoringMissing: Bool
    )
        throws -> [VariableChange]
    {
        let all = try resolve(environments, shared: !local)
        var seen = Set<String>()
        return try names.filter { seen.insert($0).inserted }.flatMap { name in
            let having = all.filter { resolved in
                if local { return resolved[name]?.isPersonal == true }
                // A folder that this key cannot read may hold it, and the plan refuses that.
                return resolved[name] != nil || resolved.selectorProblems.contains { $0.kind == .outsideGrants }
            }
            guard having.isEmpty, !ignoringMissing else {
                return having.map { VariableChange(name, in: $0.environment.name, .remove) }
            }
            guard !local else { throw all[0].noOverride(of: name) }
            if try resolve(environments).contains(where: { $0[name] != nil }) { throw VariableError.onlyPersonal(name) }
            let title = all.count == 1 ? environments[0].title : "the project"
            throw VariableError.unknown(name, environment: title, known: all.flatMap(\.variables).map(\.name))
        }
    }

    /// Those of the changed variables that have a personal value here, so that this machine will not see the change.
    package func hiddenByPersonalValues(_ outcomes: [VariableOutcome]) throws -> [VariableOutcome] {
        guard hasLocalEntries() else { return [] }
        let file = try read()
        return try Dictionary(grouping: outcomes, by: \.environment).flatMap { name, outcomes in
            let resolved = try resolve([file.environment(named: name)])[0]
            // The write itself warns of a local entry with the shared one's name.
            return outcomes.filter { resolved[$0.name]?.isOverride == true }
        }
    }

    /// Sets and removes personal overrides, in one write. Neither `vault.yaml` nor the shared vault changes.
    package func changeOverrides(_ changes: [VariableChange], purging: Bool = false) throws -> [VariableOutcome] {
        let file = try read()
        var environments: [String?: ResolvedEnvironment] = [:]
        for name in Set(changes.map(\.environment)) {
            environments[name] = try resolve([file.environment(named: name)]).first
        }
        return try store().transact(in: .local) { transaction in
            try changes.compactMap { change in
                try environments[change.environment].map {
                    try override(change, in: $0, purging: purging, &transaction)
                }
            }
        }
    }

    private func override(
        _ change: VariableChange, in resolved: ResolvedEnvironment, purging: Bool, _ transaction: inout Transaction
    ) throws -> VariableOutcome {
        if let cause = ProjectFile.fault(inVariableName: change.name) { throw VariableError.badName(cause: cause) }
        let environment = resolved.environment
        let entry = try overrideEntry(for: change.name, in: environment)
        let outcome = { VariableOutcome(environment: environment.name, name: change.name, effect: $0, entry: entry) }
        if let value = change.value {
            let stored = try transaction.content(entry)
            var content = stored ?? Content()
            content["value"] = value
            // `LOG_LEVEL=debug` is not to be masked, or kept out of a sandbox, for being personal.
            let guess = Sensitivity(name: change.name, value: value)
            let isSetting = environment.section.vars.contains {
                $0.name == change.name && (try? $0.value.references) == []
            }
            content.metadata.tags.removeAll { $0 == Metadata.notSecretTag }
            if guess == .harmless || (guess == .setting && isSetting) {
                content.metadata.tags.append(Metadata.notSecretTag)
            }
            let isChanged = try transaction.put(content, at: entry, keepingTag: true)
            return outcome(isChanged ? stored == nil ? .added : .replaced : .unchanged)
        }
        var isRemoved = try transaction.remove(entry, purge: purging)
        for hiding in try localEntries(of: change.name, in: environment) {
            isRemoved = try transaction.remove(hiding, purge: purging) || isRemoved
        }
        guard isRemoved else { throw resolved.noOverride(of: change.name) }
        return outcome(.removed)
    }

    /// A local entry in the environment's folder that hides the variable's shared one is a personal override too.
    private func localEntries(of name: String, in environment: ProjectEnvironment) throws -> [EntryName] {
        guard let variable = try ResolvedEnvironment(environment, store: store)[name], variable.source == .local,
            let home = variable.home, home.field == nil,
            environment.name.map({ home.name.text.split(separator: "/").contains($0[...]) }) ?? true
        else { return [] }
        return [home.name]
    }
}
