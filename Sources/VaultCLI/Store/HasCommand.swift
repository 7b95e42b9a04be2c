enum HasCommand: Command {
    static var name: String { "has" }
    static var operands: String { "NAME [FIELD]" }
    static var options: [Option] { [.local] }

    static var help: Help {
        Help(
            summary: "Test whether an entry exists",
            examples: ["vault has db/password || vault add db/password --generate"],
            details: "Exits 0 or 3, and prints nothing. Any other status means that the vault could not be read.")
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let store = try context.store()
        return try store.has(GetCommand.target(arguments, store), in: arguments.readingScope) ? .done : .notFound
    }
}
