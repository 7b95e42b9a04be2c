import VaultCore

enum RestoreCommand: Command {
    static var name: String { "restore" }
    static var operands: String { "NAME" }
    static var version: Option { Option("version", value: "N", "The version to bring back") }
    static var options: [Option] { [version, .yes, .local] }

    static var help: Help {
        Help(
            summary: "Bring back an earlier version, or a removed entry",
            examples: ["vault restore github/token", "vault restore github/token --version 3"],
            details: """
                The earlier content becomes a new version, so a restore can itself be undone. The exception is a protected
                version, which erases the values that the entry has since held in the clear, and so asks first.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let name = try arguments.name()
        let wanted = try arguments.number(version)
        let restore = { (mayErase: Bool) in
            try context.store().transact(in: arguments.scope) {
                try $0.restore(name, version: wanted, mayErase: mayErase)
            }
        }
        let number: Int
        do { number = try restore(false) } catch VaultError.wouldErase(let name, let count) {
            context.warn(VaultError.wouldErase(name, count: count).description)
            try context.requireConsent("Erase them for good?", arguments)
            number = try restore(true)
        }
        context.confirmDone("Restored version \(number) of '\(name)'.")
        return .done
    }
}
