import VaultCore
import VaultEngine
import VaultEnvironment
import VaultProject
import VaultSystem

enum EnvCommand: Command {
    static var name: String { "env" }
    static var operands: String { "[SELECTOR…]" }
    static var format: Option {
        Option(
            "format", value: "sh|fish|dotenv|docker|systemd|json|k8s|github|fly",
            "The reader to write for (default: sh)")
    }
    static var secretName: Option {
        Option("name", value: "TEXT", "The name of the Kubernetes Secret (default: vault)")
    }
    static var local: Option { Option("local", "Let this machine's own entries into any format") }
    static var only: Option {
        Option("only", value: "secrets|settings", "Only what comes from the vault, or what stands in vault.yaml")
    }
    static var options: [Option] { [format, only, secretName, .output, local] + SelectionOptions.options }

    static var help: Help {
        Help(
            summary: "Print secrets as variables",
            examples: [
                "eval \"$(vault env r2/media)\"", "vault env -e prod --format dotenv -o .env",
                "vault env -e prod --only secrets --format k8s --name app",
            ],
            details: """
                Selects as `vault run` does. Each value is quoted so that the reader gets it back exactly.
                Where that cannot be done, nothing is printed and the exit is 8. The github format prints masks for
                the log, and appends the variables to the file that GITHUB_ENV names.

                Formats other than sh and fish are for deploys, so a local entry in one exits 6, unless --local or
                --shared says which value is meant.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let format = try arguments.choice(format, among: EnvironmentFormat.allCases.map { ($0.rawValue, $0) }) ?? .sh
        guard format == .k8s || !arguments.has(secretName) else { throw arguments.usage("--name needs --format k8s") }
        try arguments.requireAtMostOne(of: [local, .shared])
        let half = try arguments.choice(
            only, among: [("secrets", ProjectLayer.Half.secrets), ("settings", .settings)])
        let githubFile = format == .github ? try githubFile(arguments, context) : nil
        let options = try SelectionOptions(selectors: arguments.texts(), arguments, context)
        let source = arguments.has(.output) ? try options.project.map { try File.reading($0.filePath) } : nil
        let destination = try Destination(arguments, context, template: source)
        let selection = try options.selection(only: half)
        if format != .sh, format != .fish, !arguments.has(local) { try selection.requireSharedValues() }
        try selection.tellOfLocalEntries()
        for file in selection.files { context.warn("\(file.name) is left out, since only `vault run` can keep a file") }
        var list = VariableList()
        var inherited = context.variables.itemsWithoutKeys
        list.assign(try selection.withholdParents(from: &inherited) + selection.list.variables)
        if let githubFile {
            try append(list.variables, to: githubFile, context)
        } else {
            let text = try format.render(list.variables, secretName: arguments.text(secretName) ?? "vault")
            try destination.write(text)
        }
        return .done
    }

    private static func githubFile(_ arguments: Arguments, _ context: Context) throws(Failure) -> String {
        guard !arguments.has(.output) else { throw arguments.usage("--format github writes to GITHUB_ENV, not to -o") }
        guard let path = context.variables["GITHUB_ENV"] else {
            throw .usage("GITHUB_ENV is not set", hint: "This format is for a step of GitHub Actions.")
        }
        return path
    }

    private static func append(_ variables: [Variable], to path: String, _ context: Context) throws {
        let stale = variables.filter {
            $0.value == nil && VariableName.isValid($0.name) && context.variables.isSet($0.name)
        }
        let emptied = stale.filter { GitHubActions.canBeEmptied($0.name) }.map {
            Variable($0.name, [], origin: $0.origin, isSecret: false)
        }
        let text = try EnvironmentFormat.github.render(variables + emptied)
        let file = try File.appending(to: path)
        // The masks go first, and no value is set unless they got out.
        try File.standardOutput.write(GitHubActions.masks(for: variables))
        try file.write(text)
        for name in stale.map(\.name) {
            let outcome =
                GitHubActions.canBeEmptied(name)
                ? "it is set to nothing" : "it stays, and some SDKs prefer it to these keys: take it out of the job"
            context.warn("GITHUB_ENV cannot unset \(name), so \(outcome)")
        }
        for variable in GitHubActions.withShortLines(variables) {
            context.warn(
                "the runner masks each line of \(variable.name), and one is so short that it hides other text in the log; "
                    + "store the value on one line, as `jq -c` does for JSON")
        }
        for variable in GitHubActions.withShortMasks(variables) {
            context.warn(
                "the mask for \(variable.name) is so short that it hides other text in the log; "
                    + "if that is no secret, run `vault tag \(Metadata.notSecretTag) NAME`")
        }
    }
}
