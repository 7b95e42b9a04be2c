import VaultCore
import VaultEngine
import VaultEnvironment
import VaultMigration
import VaultSystem
import VaultText

enum RunCommand: Command {
    static var name: String { "run" }
    static var operands: String { "[SELECTOR…] -- CMD…" }
    static var envFile: Option {
        Option("env-file", value: "FILE", repeats: true, "Set the variables of FILE, resolving vault://REFERENCE")
    }
    static var file: Option {
        Option("file", value: "VAR=REFERENCE", repeats: true, "Set VAR to the path of a file in memory with the value")
    }
    static var mask: Option { Option("mask", "Replace secrets in the command's output with ***") }
    static var options: [Option] { [envFile, file, mask] + TemporaryOptions.options }

    static var help: Help {
        Help(
            summary: "Run a command with secrets in its environment",
            examples: [
                "vault run prod/ -- ./server", "vault run r2/media -- rclone ls r2:media",
                "vault run --mask PGPASSWORD=prod/db -- ./migrate.sh", "vault run --env-file .env -- npm start",
            ],
            details: """
                A SELECTOR is NAME, PREFIX/, / (every entry outside a folder) or VAR=REFERENCE, and a later one
                overrides an earlier one. prod/db-url gives DB_URL, and a credential set gives the AWS, rclone and
                R2 variables.

                The command takes the place of this process, and does not get the vault's key. Exits 127 if it is
                not found, and 126 if it cannot be run. --mask leaves alone public fields and values under 6 bytes.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        guard let separator = arguments.separator, separator < arguments.operands.count else {
            throw arguments.usage("the command to run goes after --")
        }
        guard separator > 0 || arguments.has(envFile) || arguments.has(file) else {
            throw arguments.usage("nothing is selected: give a SELECTOR, --env-file or --file")
        }
        let requests = try fileRequests(arguments)
        var selection = Selection(temporary: try TemporaryOptions.requested(in: arguments), store: context.store)
        for path in try arguments.texts(envFile) { try selection.add(envFile: readEnvFile(path, context), named: path) }
        for index in 0..<separator { try selection.add(selector: arguments.text(index) ?? "") }
        let files = try requests.map { try selection.variable($0.variable, from: $0.reference) }
        var inherited = context.variables.itemsWithoutKeys
        _ = try selection.withholdParents(from: &inherited, and: files)

        var list = selection.list
        let secrets = (list.variables + files).filter(\.isSecret).compactMap(\.value)
        list.assign(files.map { Variable($0.name, nil, origin: $0.origin, isSecret: false) })
        try list.checkFitForEnvironment()
        if arguments.has(mask) { try stayAsParent(masking: secrets) }

        for file in files {
            let path = try KeptFile.path(to: file.value ?? [], keeper: KeepFileCommand.name)
            list.assign([Variable(file.name, Bytes(path.utf8), origin: file.origin, isSecret: false)])
        }
        let command = Array(arguments.operands[separator...])
        throw failure(CurrentProcess.replace(with: command, variables: list.applied(to: inherited)), list)
    }

    private static func readEnvFile(_ path: String, _ context: Context) throws -> DotEnv {
        let bytes = try File.reading(path).readAll(limit: Limit.importBytes.maximum)
        let file: DotEnv
        do { file = try DotEnv(bytes) } catch {
            throw Failure(.badInput, "\(path): \(Failure(error).message)", hint: "Each line is NAME=value.")
        }
        for warning in file.warnings { context.warn("\(path): \(warning)") }
        return file
    }

    private static func fileRequests(_ arguments: Arguments) throws -> [(variable: String, reference: String)] {
        try arguments.texts(file).map { text in
            guard case .assignment(let variable, let reference) = try VariableSelector(text) else {
                throw arguments.usage("--file takes VAR=REFERENCE")
            }
            return (variable, reference)
        }
    }

    /// Returns only in the child, which goes on to become the command.
    private static func stayAsParent(masking secrets: [Bytes]) throws {
        var patterns = PatternList(for: .masking)
        for secret in Set(secrets) { patterns.add(secret) }
        let matcher = Matcher(patterns)
        let relay = try OutputRelay.fork {
            var masker = Masker(matcher)
            return { chunk, output in masker.mask(chunk, isFinal: chunk.isEmpty, into: &output) }
        }
        guard let relay else { return }
        let ending = try relay.wait()
        // The command's own writes went through, so only we know that its output was lost.
        if let failure = relay.failure { throw failure }
        CurrentProcess.end(like: ending)
    }

    private static func failure(_ error: SystemError, _ list: VariableList) -> Failure {
        if error.isArgumentListTooLong,
            let largest = list.variables.max(by: { $0.value?.count ?? 0 < $1.value?.count ?? 0 })
        {
            let reason = Unfitness.tooLarge(limit: "together with the other variables")
            return EnvironmentError.unfit(origin: largest.origin, target: "the environment", reason).failure
        }
        guard error.isMissing else {
            return Failure(ExitStatus(rawValue: 126), error.description, hint: "Check that it is an executable file.")
        }
        return Failure(
            ExitStatus(rawValue: 127), "the command was not found", hint: "Check the word after --, and PATH.")
    }
}
