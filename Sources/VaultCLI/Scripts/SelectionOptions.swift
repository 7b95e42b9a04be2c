import VaultCore
import VaultEngine
import VaultEnvironment
import VaultMigration
import VaultProject
import VaultSystem
import VaultText

/// What `run` and `env` both take: a project, env files and selectors, each over the one before.
struct SelectionOptions {
    static var envFile: Option {
        Option("env-file", value: "FILE", repeats: true, "Set the variables of FILE, resolving vault://REFERENCE")
    }
    static var keepCase: Option { Option("keep-case", "Do not put the names of entries in upper case") }
    static var options: [Option] { [.environment, envFile, .dialect, keepCase, .shared] + TemporaryOptions.options }

    let project: ProjectFolder?
    private let selectors: [String]
    private let files: [(variable: String, reference: String)]
    private let arguments: Arguments
    private let context: Context

    init(
        selectors: [String], files: [(variable: String, reference: String)] = [], _ arguments: Arguments,
        _ context: Context
    ) throws {
        self.selectors = selectors
        self.files = files
        self.arguments = arguments
        self.context = context
        let selectsNothing = selectors.isEmpty && files.isEmpty && !arguments.has(Self.envFile)
        guard selectsNothing || arguments.has(.environment) else {
            project = nil
            return
        }
        project = try ProjectFolder.nearest(context.setup)
        guard project == nil else { return }
        if arguments.has(.environment) { throw ProjectError.noProject }
        throw arguments.usage("nothing is selected, and there is no vault.yaml: give a SELECTOR or --env-file")
    }

    func selection() throws -> Selection {
        let store = project?.store ?? context.store
        let isShared = arguments.has(.shared)
        var selection = Selection(
            temporary: try TemporaryOptions.requested(in: arguments), keepsCase: arguments.has(Self.keepCase),
            store: { isShared ? try store().withoutLocalEntries : try store() })
        let environment = try project?.read()
            .environment(named: arguments.text(.environment) ?? context.variables["VAULT_ENV"])
        var problems = try environment?.add(to: &selection) ?? []
        try addEnvFiles(to: &selection)
        for selector in selectors { try selection.add(selector: selector) }
        for file in files { try selection.add(file: file.variable, from: file.reference) }
        problems += environment?.unmetRequirements(in: selection, besides: problems) ?? []
        guard problems.isEmpty else {
            for problem in problems { context.note(problem.message) }
            throw UnresolvedProject(problems)
        }
        for warning in selection.warnings { context.warn(warning) }
        return selection
    }

    private func addEnvFiles(to selection: inout Selection) throws {
        let paths = try arguments.texts(Self.envFile)
        guard !paths.isEmpty else {
            return context.warnIfGiven(.dialect, arguments, hasNoEffect: "without --env-file")
        }
        let inherited = context.variables.itemsWithoutKeys
        var files = DotEnv(dialect: try arguments.dialect(), inherited: inherited, isForRun: true)
        for path in paths { try files.read(File.reading(path).readAll(within: .importBytes), from: path) }
        for warning in files.warnings { context.warn(warning) }
        for path in paths { try selection.add(envFile: files.part(from: path), named: path) }
    }
}
