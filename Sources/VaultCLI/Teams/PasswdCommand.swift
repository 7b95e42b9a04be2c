enum PasswdCommand: Command {
    static var name: String { "passwd" }
    static var options: [Option] { [.kdf, .yes] }

    static var help: Help {
        Help(
            summary: "Change the passphrase in use", examples: ["vault passwd", "vault passwd --kdf sensitive"],
            details: """
                The new one comes from VAULT_NEW_PASSPHRASE or a prompt. The old one opens no later copy, though it
                still opens the copies made so far. This changes the members, so it needs an owner.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let cost = try arguments.kdfCost()
        try context.store().changePassphrase(cost: cost)
        context.confirmDone("Changed the passphrase.")
        return .done
    }
}
