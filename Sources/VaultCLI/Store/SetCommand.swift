enum SetCommand: Command {
    static var name: String { "set" }
    static var operands: String { "NAME [VALUE]" }
    static var existing: Option { Option("existing", "Refuse to create the entry") }
    static var options: [Option] {
        EntryEditor.options + [EntryOptions.unset, EntryOptions.untag, EntryEditor.unprotect, existing]
    }

    static var help: Help {
        Help(
            summary: "Create or change an entry",
            examples: [
                "vault set github/token", "vault set db/password --field username=app --expires 90d",
                "vault set r2/media --access-key-id \"$NEW_ID\" - < new-secret.txt",
            ],
            details: """
                Takes a value as `vault add` does. Fields that are not named stay, and the earlier version is kept in
                history. With only field or metadata options no value is read: pass - to read one too. A new entry
                that would otherwise be empty does read one.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        try EntryEditor(arguments, context, expecting: arguments.has(existing) ? .present : .either).run()
    }
}
