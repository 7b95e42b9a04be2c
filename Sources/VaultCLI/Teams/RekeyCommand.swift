enum RekeyCommand: Command {
    static var name: String { "rekey" }

    static var help: Help {
        Help(
            summary: "Seal every page under a new key", examples: ["vault rekey"],
            details:
                "Entries and members stay as they are. A change of members does this by itself. With grants, it covers the folders that you write."
        )
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        try context.store().transact { try $0.resealAll() }
        context.confirmDone("Sealed everything anew.")
        return .done
    }
}
