import VaultCore
import VaultEngine
import VaultText

enum FolderDiffCommand: Command {
    static var name: String { "diff" }
    static var operands: String { "[PREFIX] [PREFIX]" }
    static var all: Option { Option("all", "With -e: show the variables that are the same too") }
    static var options: [Option] {
        [.environments("Compare the variables of two environments", repeats: true), all, .shared, .json]
    }

    static var help: Help {
        Help(
            summary: "Compare two folders, or two environments",
            examples: ["vault diff dev/ prod/", "vault diff staging/ prod/ --json", "vault diff -e staging -e prod"],
            details: """
                Lists each name as only-left, only-right, same or different, and never prints a value. Notes, tags
                and dates are not compared. A difference is no failure: the exit is 0. With -e it compares what
                `vault run` would pass, and leaves out what is the same, but for --all and --json.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        try arguments.requireEnvironment(for: [all, .shared])
        let hasVariables = arguments.has(.environment)
        let rows = try hasVariables ? compareVariables(arguments, context) : compareFolders(arguments, context)
        if arguments.has(.json) {
            context.write(.array(rows.map { .object([("name", .string($0)), ("status", .string($1.rawValue))]) }))
        } else {
            let shown = rows.filter { $1 != .same || !hasVariables || arguments.has(all) }
            context.write(Table(shown.map { [$1.rawValue, $0.printable] }).text)
            if shown.isEmpty, hasVariables { context.confirmDone("They have the same variables and values.") }
        }
        return .done
    }

    private static func compareFolders(_ arguments: Arguments, _ context: Context) throws -> [(
        String, FolderDifference.Status
    )] {
        let texts = try arguments.texts()
        guard texts.count == 2 else { throw arguments.usage("PREFIX is missing") }
        guard !texts.contains("") else { throw arguments.usage("PREFIX is empty") }
        let folders = try texts.map { try EntrySelector($0.utf8.last == .slash ? $0 : $0 + "/") }
        return try context.store().compare(folders[0], with: folders[1]).map { ($0.name, $0.status) }
    }
}
