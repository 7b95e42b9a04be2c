import VaultCore

/// Help for a terminal, made from the command table.
enum HelpText {
    static let tagline = "keeps R2 credentials and other secrets in one sealed file"

    static var examples: [String] {
        [
            "vault init", "vault add github/token", "vault get github/token",
            "vault run r2/media -- aws s3 ls s3://media",
        ]
    }

    static var variables: [(name: String, meaning: String)] {
        [
            ("VAULT_FILE", "The vault. Default: the nearest secrets.vault, then ~/.local/share/vault/default.vault"),
            ("VAULT_KEY", "A secret key, or an SSH key. Of this and the next four, the first that is set is used"),
            ("VAULT_KEY_FILE", "A file that holds the key"),
            ("VAULT_KEY_COMMAND", "A shell command that prints the key"),
            ("VAULT_PASSPHRASE", "The vault's passphrase, or a locked key's"),
            ("VAULT_PASSPHRASE_FILE", "A file that holds it. With none set: the agent, ~/.config/vault/key, a prompt"),
            ("VAULT_NEW_PASSPHRASE", "The passphrase to set, for passwd, member add, keygen and key keep"),
            ("VAULT_PROTECT_PASSPHRASE", "The passphrase of protected entries"),
            ("VAULT_ID", "Trust the vault with this id or pin for one command, and refuse any other"),
            ("VAULT_ENV", "The environment of vault.yaml that run and env use without -e"),
            ("NO_COLOR", "Print no colours"),
        ]
    }

    static func overview(group: String?, program: String) -> String {
        var sections = group == nil ? ["\(program) \(tagline).", section("Examples", examples, program)] : []
        for table in CommandTable.groups {
            let commands = table.commands.filter {
                !$0.help.isHidden && (group == nil || $0.name.hasPrefix((group ?? "") + " "))
            }
            if !commands.isEmpty { sections.append(section(table.title, commands.map { [$0.name, $0.help.summary] })) }
        }
        if group == nil {
            sections.append(section("Options for every command", Option.global.map { [$0.synopsis, $0.help] }))
            sections.append(section("Variables", variables.map { [$0.name, $0.meaning] }))
            sections.append(
                section("Exit status", ExitStatus.meanings.map { [String($0.status.rawValue), $0.meaning] }))
            sections.append(section("Limits", Limit.allCases.map { [$0.rule] }))
        }
        return (sections + ["Run `\(program) help COMMAND` for examples and options.\n"]).joined(separator: "\n\n")
    }

    static func page(_ command: any Command.Type, program: String) -> String {
        let help = command.help
        var sections = [help.summary + "."]
        if !help.examples.isEmpty { sections.append(section("Examples", help.examples, program)) }
        sections.append(section("Usage", [synopsis(command)], program))
        if !help.details.isEmpty { sections.append(help.details.renamingProgram(to: program)) }
        sections.append(section("Options", (command.options + Option.global).flatMap { rows(for: $0, program) }))
        return sections.joined(separator: "\n\n") + "\n"
    }

    /// A long synopsis gets a line to itself, so that it does not push every description to the right.
    private static func rows(for option: Option, _ program: String) -> [[String]] {
        let help = option.help.renamingProgram(to: program)
        return option.synopsis.count > 28 ? [[option.synopsis], ["", help]] : [[option.synopsis, help]]
    }

    static func synopsis(_ command: any Command.Type) -> String {
        ["vault", command.name, command.options.isEmpty ? "" : "[OPTIONS]", command.operands].filter { !$0.isEmpty }
            .joined(separator: " ")
    }

    private static func section(_ title: String, _ shellLines: [String], _ program: String) -> String {
        section(title, shellLines.map { [$0.renamingProgram(to: program, inShellLine: true)] })
    }

    private static func section(_ title: String, _ rows: [[String]]) -> String {
        ([title + ":"] + Table(rows).lines.map { "  " + $0 }).joined(separator: "\n")
    }
}

enum HelpCommand: Command {
    static var name: String { "help" }
    static var operands: String { "[COMMAND…]" }
    static var help: Help { Help(summary: "Show the commands, or one command's help", examples: ["vault help add"]) }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let wanted = try arguments.texts().joined(separator: " ")
        if let command = Invocation.command(called: wanted, among: CommandTable.all) {
            context.write(HelpText.page(command, program: context.program))
        } else if wanted.isEmpty || CommandTable.all.contains(where: { $0.name.hasPrefix(wanted + " ") }) {
            context.write(HelpText.overview(group: wanted.isEmpty ? nil : wanted, program: context.program))
        } else {
            throw Invocation.unknown(wanted, among: CommandTable.all)
        }
        return .done
    }
}
