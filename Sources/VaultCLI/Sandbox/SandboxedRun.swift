import VaultEngine
import VaultEnvironment
import VaultProject
import VaultSandbox
import VaultSystem
import VaultText

/// The work of `run --sandbox`.
struct SandboxedRun {
    static var sandbox: Option { Option("sandbox", "Let the command use secrets that it cannot read (Linux)") }
    static var pass: Option { Option("pass", value: "VAR", repeats: true, "Give the sandbox this variable as it is") }
    static var allow: Option {
        Option(
            "allow", value: "HOST[:PORT]", repeats: true, "Let the sandbox reach HOST, *.DOMAIN, * or localhost:PORT")
    }
    static var read: Option { Option("read", value: "PATH", repeats: true, "Let the sandbox read PATH") }
    static var write: Option { Option("write", value: "PATH", repeats: true, "Let the sandbox change PATH") }
    static var log: Option {
        Option("log", value: "FILE", "Add {time, entry, method, host, path, status} to FILE for each request")
    }
    static var options: [Option] { [sandbox, pass, allow, read, write, log] }

    private let options: SandboxOptions
    /// Files that decide what a later run does.
    private let guarded: [String]
    private let rootsFiles: RootsFiles
    private let context: Context

    /// Nil without `--sandbox`. It fails before anything is asked for.
    init?(_ arguments: Arguments, _ context: Context) throws {
        guard arguments.has(Self.sandbox) else {
            // A command that was meant to be confined must not run free.
            if let stray = Self.options.first(where: arguments.has) {
                throw arguments.usage("--\(stray.name) needs --sandbox")
            }
            return nil
        }
        var options = try SandboxOptions(passing: arguments.texts(Self.pass), allowing: arguments.texts(Self.allow))
        guard try arguments.texts(Self.pass).allSatisfy(VariableName.isValid) else {
            throw arguments.usage("--pass takes the name of a variable")
        }
        // An unset shell variable must not quietly stand for the working folder.
        for option in [Self.read, Self.write, Self.log] where arguments.values(option).contains([]) {
            throw arguments.usage("--\(option.name) needs a path")
        }
        (options.readable, options.writable) = try (arguments.texts(Self.read), arguments.texts(Self.write))
        options.log = try arguments.text(Self.log)
        let grant = try TemporaryOptions.grant(arguments)
        (options.scope, options.prefixes) = (grant.scope, grant.prefixes)
        if arguments.has(TemporaryOptions.ttl) { options.expiry = context.now.adding(seconds: grant.seconds) }
        self.options = options
        self.context = context
        guarded = try Confinement.ownPrograms() + arguments.texts(SelectionOptions.envFile)
        rootsFiles = RootsFiles()
    }

    var inherited: [Bytes] { options.admitted(of: context.variables) }

    /// `willStart` gets the secrets that the command can read.
    func run(
        _ command: [Bytes], with selection: Selection, in project: ProjectFolder?, willStart: ([Bytes]) throws -> Void
    ) throws -> Never {
        var provisions = try Provisions(
            selection.list.variables, files: selection.files, inherited: context.variables, options: options)
        let vault = try? project?.vaultPath() ?? context.setup.locateVault()
        let walls = try Walls(
            project: project?.path ?? Path.workingFolder(), guarding: guarded + [vault].compactMap { $0 },
            hiding: rootsFiles, options: options, setup: context.setup)
        provisions.keepGitFromEmptying(filesHiddenBy: walls)
        provisions.spareAWSASecondHash(within: walls)
        for warning in provisions.warnings + walls.warnings { context.warn(warning) }
        if !provisions.leftOut.isEmpty {
            context.note(
                "Left out of the sandbox: \(provisions.leftOut.sorted().joined(separator: ", ")). Bind a secret with "
                    + "`vault set NAME --service …`, or hand it over with --pass VAR.")
        }
        let ending = Result {
            try willStart(provisions.passedSecrets)
            return try Confinement.run(
                command, with: provisions, within: walls, log: options.log, variables: context.variables)
        }
        if let warning = walls.takeDown() { context.warn(warning) }
        CurrentProcess.end(like: try ending.get())
    }
}
