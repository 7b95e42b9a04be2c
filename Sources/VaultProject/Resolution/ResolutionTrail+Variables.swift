import VaultCore
import VaultEngine
import VaultEnvironment
import VaultText

extension ResolutionTrail {
    /// Each variable with where it comes from and what it hides, in the order of their names. `unopened` are the
    /// protected entries that gave made-up values.
    func variables(unopened: Set<EntryName>, in store: () throws -> EntryStore) throws -> [ResolvedVariable] {
        var found: [String: ResolvedVariable] = [:]
        func put(_ variable: ResolvedVariable) {
            var variable = variable
            if let earlier = found[variable.name] { variable.hides += [earlier.description] + earlier.hides }
            found[variable.name] = variable
        }
        let replaced = Dictionary(grouping: environment.section.replaced, by: \.name)
        for step in steps {
            switch step {
            case .selected(let variables, let item):
                for variable in variables {
                    guard variable.value != nil else {
                        found[variable.name] = nil
                        continue
                    }
                    put(ResolvedVariable(variable.name, variable, references: [variable.origin], place: item.place))
                }
            case .bound(let variable, let binding, let references):
                var resolved = ResolvedVariable(binding.name, variable, references: references, place: binding.place)
                resolved.binding = binding
                resolved.hides = try inherited(behind: resolved, in: store)
                resolved.hides += (replaced[binding.name] ?? []).reversed().map {
                    $0.wholeReference.map(environment.named) ?? $0.shortPlace
                }
                put(resolved)
            case .omitted(let names): for name in names { found[name] = nil }
            case .overridden(let variable):
                var resolved = ResolvedVariable(
                    variable.name, variable, references: [variable.origin], place: found[variable.name]?.place)
                resolved.isOverride = true
                put(resolved)
            }
        }
        return try found.keys.sorted().compactMap { name in
            guard var variable = found[name] else { return nil }
            if variable.targets.isEmpty { try variable.lookUpTargets(in: store) }
            variable.isSealed = variable.targets.contains { unopened.contains($0.name) }
            return variable
        }
    }

    /// The names that `vault.yaml` gives as text, and that nothing but a personal override has replaced since.
    func settingNames(in selection: Selection) -> Set<String> {
        var origins: [String: [String]] = [:]
        for step in steps {
            switch step {
            case .bound(_, let binding, let references):
                origins[binding.name] = references.isEmpty ? [binding.place.description] : nil
            case .overridden(let variable): origins[variable.name]?.append(variable.origin)
            case .selected, .omitted: break
            }
        }
        return Set(selection.list.variables.filter { origins[$0.name]?.contains($0.origin) == true }.map(\.name))
    }

    /// The entries of the environment's bases that its own hides.
    private func inherited(behind variable: ResolvedVariable, in store: () throws -> EntryStore) throws -> [String] {
        guard environment.lineage.count > 1, let reference = variable.binding?.wholeReference else { return [] }
        let store = try store()
        return environment.candidates(for: reference).drop { $0 != variable.references[0] }.dropFirst().filter {
            (try? store.has(store.target(of: $0))) == true
        }
    }
}

extension ResolvedVariable {
    fileprivate init(_ name: String, _ variable: Variable?, references: [String], place: Place?) {
        self.init(
            name: name, value: variable?.value, source: references.isEmpty ? .project : .vault,
            isSecret: variable?.isSecret ?? !references.isEmpty, references: references, place: place)
        // Most variables are the plain value of a shared entry, which need not be looked up again.
        guard let variable, let entry = variable.source, variable.localEntries.isEmpty, entry.content.kind == .secret,
            entry.name.text.hasSameBytes(as: variable.origin)
        else { return }
        targets = [Target(name: entry.name, field: nil)]
    }

    /// How a variable that hides this one names it.
    fileprivate var description: String {
        if let binding, binding.wholeReference == nil { binding.shortPlace } else { references[0] }
    }

    fileprivate mutating func lookUpTargets(in store: () throws -> EntryStore) throws {
        for reference in references {
            let store = try store()
            // A reference that cannot be followed is among the problems already.
            guard let target = try? store.target(of: reference) else { continue }
            targets.append(target)
            guard let found = try? store.find(target.name), let content = try? found.entry.current() else { continue }
            if content.kind != .secret, binding == nil { isFromSet = true }
            guard found.scope == .local else { continue }
            source = .local
            if (try? store.contains(target.name, in: .shared)) == true { hides.insert(reference, at: 0) }
        }
    }
}

extension ProjectFile.Binding {
    fileprivate var shortPlace: String { "\(ProjectFile.name):\(place.line)" }
}
