import VaultCore
import VaultEngine

enum TagCommand: Command {
    static var name: String { "tag" }
    static var operands: String { "TAG SELECTOR…" }
    static var remove: Option { Option("remove", "Take the tag off") }
    static var options: [Option] { [remove, .local] }

    static var help: Help {
        Help(
            summary: "Tag many entries at once",
            examples: ["vault tag not-secret dev/APP_NAME dev/DB_HOST", "vault tag prod r2/ --remove"],
            details: """
                A SELECTOR is a NAME, a PREFIX/, or / for the entries outside folders. All are tagged in one write, or
                none. The tag \(Metadata.notSecretTag) marks a setting, which is not masked, scanned for, audited as a secret or
                listed to rotate.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let texts = try arguments.texts()
        let selectors = try texts.dropFirst().map { try EntrySelector($0) }
        let count = try context.store().set(
            tag: texts[0], isOn: !arguments.has(remove), for: selectors, in: arguments.scope)
        context.confirmDone("Changed \(counted(count, "entry", "entries")).")
        return .done
    }
}
