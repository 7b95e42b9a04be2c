enum SetCommand: Command {
    static var name: String { "set" }
    static var operands: String { "NAME [VALUE]" }
    static var existing: Option { Option("existing", "Refuse to create the entry") }
    static var options: [Option] {
        SetVariable.options + EntryEditor.options + [
            EntryOptions.unset, EntryOptions.untag, EntryEditor.unprotect, existing,
        ]
    }

    static var help: Help {
        Help(
            summary: "Create or change an entry, or a variable",
            examples: [
                "vault set github/token", "vault set db/password --field username=app --expires 90d",
                "vault set r2/media --access-key-id \"$NEW_ID\" - < new-secret.txt",
                "vault set STRIPE_KEY -e staging,prod", "vault set LOG_LEVEL warn -e all --plain",
            ],
            details: """
                Takes a value as `vault add` does. Fields that are not named stay, and the earlier version is kept
                in history. With only field or metadata options no value is read: pass - to read one too. A new
                entry that would otherwise be empty does read one.

                With -e, NAME is a variable of the project, and ENVS is a name, a list with commas, or all. The
                secret is stored beside the environment's others, and gets its line in vault.yaml. A terminal asks
                once for each environment, --generate makes a value for each, and any other value goes to all. A
                setting stays one only if the new value could not be a secret, or with --plain. --local sets a
                personal override.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        if arguments.has(.environment) { return try SetVariable(arguments, context).run() }
        try arguments.requireEnvironment(for: SetVariable.options)
        if let hint = context.hintIfVariable(try arguments.text(0) ?? "") {
            context.warn("this sets an entry. " + hint)
        }
        return try EntryEditor(arguments, context, expecting: arguments.has(existing) ? .present : .either).run()
    }
}
