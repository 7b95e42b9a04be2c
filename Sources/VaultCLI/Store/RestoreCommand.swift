import VaultCore

enum RestoreCommand: Command {
    static var name: String { "restore" }
    static var operands: String { "NAME" }
    static var version: Option { Option("version", value: "N", "The version to bring back") }
    static var options: [Option] { [version, .local] }

    static var help: Help {
        Help(
            summary: "Bring back an earlier version, or a removed entry",
            examples: ["vault restore github/token", "vault restore github/token --version 3"],
            details: "The earlier content becomes a new version, so a restore can itself be undone.")
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let (name, wanted) = (try arguments.name(), try arguments.number(version))
        let session = try context.session()
        let number = try session.update(arguments.scope) { draft throws(VaultError) in
            try draft.restore(name, version: wanted)
        }
        session.noticeIfHidden(name, changedIn: arguments.scope)
        context.confirmDone("Restored version \(number) of '\(name)'.")
        return .done
    }
}
