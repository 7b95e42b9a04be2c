import VaultProject
import VaultText

/// What `-e` picks in the nearest project. Only the flag does that for the everyday commands, never `VAULT_ENV`.
struct ChosenEnvironments {
    let folder: ProjectFolder
    let file: ProjectFile
    let environments: [ProjectEnvironment]
    /// Whether they were asked for as `all`, and not by name.
    let isAll: Bool
    private let arguments: Arguments

    /// `refusing` are the command's options that are about entries, and mean nothing for a variable.
    init(_ arguments: Arguments, _ context: Context, refusing: [Option] = []) throws {
        if let option = refusing.first(where: arguments.has) {
            throw arguments.usage("--\(option.name) and -e cannot be used together")
        }
        try arguments.requireAtMostOne(of: [.local, .shared])
        let listed = try arguments.texts(.environment).joined(separator: ",")
        self.arguments = arguments
        folder = try context.project()
        file = try folder.read()
        environments = try file.environments(listed: listed)
        isAll = listed == "all" && !file.environmentNames.contains(listed)
    }

    func only() throws -> ProjectEnvironment {
        guard environments.count == 1 else { throw arguments.usage("-e takes one environment here") }
        return environments[0]
    }

    /// As `run` would see them or, with `--shared`, as a teammate would.
    func resolved(opening: (ResolvedVariable) -> Bool = { _ in false }) throws -> [ResolvedEnvironment] {
        try folder.resolve(environments, shared: arguments.has(.shared), opening: opening)
    }
}

extension Context {
    func project() throws -> ProjectFolder {
        guard let folder = try ProjectFolder.nearest(setup) else { throw ProjectError.noProject }
        return folder
    }

    /// For a name that was taken for an entry's, and is a variable of the nearest project.
    func hintIfVariable(_ name: String) -> String? {
        guard !name.utf8.contains(.slash), let file = try? ProjectFolder.nearest(setup)?.read(),
            ([nil] + file.environmentNames).contains(where: {
                file.ownSection(of: $0).bindings.contains { $0.name == name }
            })
        else { return nil }
        return "For the project's variable \(name), add -e ENV."
    }

    /// A personal value never passes for the team's in silence.
    func tellOfPersonalValues(_ names: [String], in environment: ProjectEnvironment) {
        guard !names.isEmpty else { return }
        let values = names.count == 1 ? "value" : "values"
        warn("using your local \(values) of \(names.joined(separator: ", ")) in \(environment.title)")
    }
}

extension Arguments {
    /// Fails if one of the options is given without `-e`.
    func requireEnvironment(for options: [Option]) throws(Failure) {
        if !has(.environment), let option = options.first(where: has) { throw usage("--\(option.name) goes with -e") }
    }
}
