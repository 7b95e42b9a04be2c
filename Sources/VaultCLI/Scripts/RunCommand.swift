import VaultEngine
import VaultEnvironment
import VaultSystem
import VaultText

enum RunCommand: Command {
    static var name: String { "run" }
    static var operands: String { "[SELECTOR…] -- CMD…" }
    static var file: Option {
        Option("file", value: "VAR=REFERENCE", repeats: true, "Set VAR to the path of a file in memory with the value")
    }
    static var mask: Option { Option("mask", "Replace secrets in the command's output with ***") }
    static var options: [Option] { [file, mask] + SelectionOptions.options + SandboxedRun.options }

    static var help: Help {
        Help(
            summary: "Run a command with secrets in its environment",
            examples: [
                "vault run -e prod -- npm start", "vault run prod/ -- ./server",
                "vault run r2/media -- rclone ls r2:media",
                "vault run --mask PGPASSWORD=prod/db -- ./migrate.sh", "vault run --env-file .env -- npm start",
                "vault run --sandbox -e dev --allow registry.npmjs.org -- npm test",
            ],
            details: """
                A SELECTOR is NAME, PREFIX/, / (every entry outside a folder) or VAR=REFERENCE, and a later one
                overrides an earlier one. prod/db-url gives DB_URL, and a credential set gives the AWS, rclone and
                R2 variables. PREFIX_=SET gives them under that prefix, so that several sets fit.

                With -e, or with nothing selected, the variables come from the nearest vault.yaml. Its environment is
                the one of -e, VAULT_ENV or its default.

                The command takes the place of this process, and does not get the vault's key. Exits 127 if it is
                not found, and 126 if it cannot be run. --mask leaves alone settings and values under 6 bytes.

                With --sandbox the command sees only the project and the system, and has no network. Credential sets,
                and secrets bound with `vault set --service`, work through a broker outside; other secrets are left
                out. The broker holds a set to its bucket, --path, --scope (default: object-read-only) and any --ttl.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        guard let separator = arguments.separator, separator < arguments.operands.count else {
            throw arguments.usage("the command to run goes after --")
        }
        let selectors = try (0..<separator).map { try arguments.text($0) ?? "" }
        let command = Array(arguments.operands[separator...])
        let sandboxed = try SandboxedRun(arguments, context)
        let chosen = try SelectionOptions(selectors: selectors, files: fileRequests(arguments), arguments, context)
        let selection = try chosen.selection(inheriting: sandboxed?.inherited)
        try selection.tellOfLocalEntries()
        try sandboxed?.run(command, with: selection, in: chosen.project) { secrets in
            if arguments.has(mask) { try stayAsParent(masking: secrets) }
        }
        var inherited = context.variables.itemsWithoutKeys
        _ = try selection.withholdParents(from: &inherited)

        let files = selection.files
        var list = selection.list
        let secrets = (list.variables + files).flatMap(\.secrets)
        list.assign(files.map { Variable($0.name, nil, origin: $0.origin, isSecret: false) })
        try list.checkFitForEnvironment()
        if arguments.has(mask) { try stayAsParent(masking: secrets) }

        for file in files {
            let path = try KeptFile.path(to: file.value ?? [], like: file.origin, keeper: KeepFileCommand.name)
            list.assign([Variable(file.name, Bytes(path.utf8), origin: file.origin, isSecret: false)])
        }
        throw failure(CurrentProcess.replace(with: command, variables: list.applied(to: inherited)), list)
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
        // The command wrote to our pipe without an error, so we must report that its output was lost.
        if let failure = relay.failure { throw failure }
        CurrentProcess.end(like: ending)
    }

    static func failure(_ error: SystemError, _ list: VariableList) -> Failure {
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
