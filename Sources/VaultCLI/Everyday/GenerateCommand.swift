enum GenerateCommand: Command {
    static var name: String { "generate" }
    static var options: [Option] { SecretRecipe.options + Clipboard.options }

    static var help: Help {
        Help(
            summary: "Print a random secret", examples: ["vault generate", "vault generate --hex --length 64"],
            details: """
                Every character is drawn evenly from letters, digits and -._~, and the first is no symbol, so the value
                survives a URL and a shell. It needs no vault. `vault add NAME --generate` stores one without showing it.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let secret = try SecretRecipe(arguments).generate()
        if let clipboard = try Clipboard(arguments, context) {
            try clipboard.copy(secret)
        } else {
            context.write(secret + [.lineFeed])
        }
        return .done
    }
}
