enum CompletionsCommand: Command {
    static var name: String { "completions" }
    static var operands: String { Shell.operand }

    static var help: Help {
        Help(
            summary: "Print a shell's completion script",
            examples: [
                "source <(vault completions bash)", "source <(vault completions zsh)",
                "vault completions fish | source",
            ],
            details: """
                Completes commands, options and their choices. It offers the names of entries, fields and members when
                the vault opens without a prompt. `make install` puts the scripts where the shells look for them.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        context.write(try Shell(arguments).script(for: context.program))
        return .done
    }
}
