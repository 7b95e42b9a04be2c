enum AddCommand: Command {
    static var name: String { "add" }
    static var operands: String { "NAME [VALUE]" }
    static var options: [Option] { EntryEditor.options }

    static var help: Help {
        Help(
            summary: "Add an entry",
            examples: [
                "vault add github/token", "vault add tls/key --from-file key.pem", "vault add db/password --generate",
                "vault add r2/media --r2 --account-id \"$ACCOUNT\" --access-key-id \"$KEY_ID\" --bucket media",
            ],
            details: """
                The value comes from a hidden prompt, or from standard input. Input that is one line of text loses its
                line end; anything else is stored exactly. A VALUE of - always reads standard input. For a credential
                set the value is its secret access key. Exits 6 if NAME exists.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        try EntryEditor(arguments, context, expecting: .absent).run()
    }
}
