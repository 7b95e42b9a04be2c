import VaultEngine

/// A project's part in what `run` and `env` select. The command line's own selectors go over it.
package struct ProjectLayer {
    package enum Half: Sendable { case secrets, settings }

    package let environment: ProjectEnvironment
    private let overrides: [PersonalOverride]
    private let trail: ResolutionTrail

    /// Adds the environment of that name, or the default one, to `selection`. `shared` leaves out personal overrides.
    package init(of folder: ProjectFolder, named name: String?, shared: Bool, into selection: inout Selection) throws {
        environment = try folder.read().environment(named: name)
        overrides = shared ? [] : try folder.overrides(in: environment)
        trail = try environment.resolve(into: &selection, overrides: overrides)
    }

    /// Fails with all that is missing. It comes last, since a later selector may give what the project requires.
    /// `half` keeps just the settings of `vault.yaml`, or just the rest.
    package func finish(_ selection: inout Selection, keeping half: Half?) throws {
        let problems = trail.problems + environment.unmetRequirements(in: selection, besides: trail.problems)
        guard problems.isEmpty else { throw UnresolvedProject(problems) }
        guard let half else { return }
        let settings = trail.settingNames(in: selection)
        let all = Set((selection.list.variables + selection.files).map(\.name))
        selection.remove(half == .secrets ? settings : all.subtracting(settings))
    }

    /// The variables whose personal override is in `selection`, by itself or as part of another value.
    package func overriddenNames(in selection: Selection) -> [String] {
        guard !overrides.isEmpty else { return [] }
        let used = Set((selection.list.variables + selection.files).flatMap(\.localEntries))
        return overrides.filter { used.contains($0.entry) }.map(\.variable)
    }
}
