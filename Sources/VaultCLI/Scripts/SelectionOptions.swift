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
            if arguments.has(Self.envFile), let unused = try? ProjectFolder.nearest(context.setup) {
                context.warn("\(unused.filePath) is not used with --env-file alone; add -e ENV to have both")
            }
            return
        }
        project = try ProjectFolder.nearest(context.setup)
        guard project == nil else { return }
        if arguments.has(.environment) { throw ProjectError.noProject }
        throw arguments.usage("nothing is selected, and there is no vault.yaml: give a SELECTOR or --env-file")
    }

    /// With `inherited`, env files can refer to no other variable of this process.
    func selection(only half: ProjectLayer.Half? = nil, inheriting inherited: [Bytes]? = nil) throws -> Selection {
        guard half == nil || project != nil else { throw arguments.usage("--only is for a project: add -e") }
        let isShared = arguments.has(.shared)
        let store = project?.store ?? context.store
        var selection = Selection(
            temporary: try TemporaryOptions.requested(in: arguments), keepsCase: arguments.has(Self.keepCase)
        ) { try isShared ? store().withoutLocalEntries : store() }
        let name = try arguments.text(.environment) ?? context.variables["VAULT_ENV"]
        let layer = try project.map { try ProjectLayer(of: $0, named: name, shared: isShared, into: &selection) }
        try addEnvFiles(to: &selection, inheriting: inherited)
        for selector in selectors { try selection.add(selector: selector) }
        for file in files { try selection.add(file: file.variable, from: file.reference) }
        try layer?.finish(&selection, keeping: half)
        for warning in selection.warnings { context.warn(warning) }
        if let layer { context.tellOfPersonalValues(layer.overriddenNames(in: selection), in: layer.environment) }
        for file in selection.files { context.warnIfUnreadableSSHKey(file.value ?? [], named: "'\(file.origin)'") }
        return selection
    }

    private func addEnvFiles(to selection: inout Selection, inheriting given: [Bytes]?) throws {
        let paths = try arguments.texts(Self.envFile)
        guard !paths.isEmpty else {
            return context.warnIfGiven(.dialect, arguments, hasNoEffect: "without --env-file")
        }
        let inherited = given ?? context.variables.itemsWithoutKeys
        var files = DotEnv(dialect: try arguments.dialect(), inherited: inherited, isForRun: true)
        for path in paths { try files.read(File.reading(path).readAll(within: .importBytes), from: path) }
        for warning in files.warnings { context.warn(warning) }
        try selection.add(envFiles: files)
    }
}
