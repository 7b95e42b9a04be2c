import VaultCore
import VaultEngine
import VaultText

enum FolderDiffCommand: Command {
    static var name: String { "diff" }
    static var operands: String { "PREFIX PREFIX" }
    static var options: [Option] { [.json] }

    static var help: Help {
        Help(
            summary: "Compare two folders",
            examples: ["vault diff dev/ prod/", "vault diff staging/ prod/ --json"],
            details: """
                Lists each name as only-left, only-right, same or different, and never prints a value. Notes, tags and
                dates are not compared. A difference is no failure: the exit is 0.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let texts = try arguments.texts()
        guard !texts.contains("") else { throw arguments.usage("PREFIX is empty") }
        let folders = try texts.map { try EntrySelector($0.utf8.last == .slash ? $0 : $0 + "/") }
        let rows = try context.store().compare(folders[0], with: folders[1])
        if arguments.has(.json) {
            context.write(
                .array(rows.map { .object([("name", .string($0.name)), ("status", .string($0.status.rawValue))]) }))
        } else {
            context.write(Table(rows.map { [$0.status.rawValue, $0.name.printable] }).text)
        }
        return .done
    }
}
