import VaultCore
import VaultCrypto
import VaultKit

enum ListCommand: Command {
    static var name: String { "ls" }
    static var operands: String { "[PREFIX]" }
    static var tag: Option { Option("tag", value: "TAG", repeats: true, "Only entries with this tag") }
    static var options: [Option] { [tag, .json, .local] }

    static var help: Help {
        Help(
            summary: "List entries", examples: ["vault ls", "vault ls r2/", "vault ls --tag prod --json"],
            details: "Prints the names that start with PREFIX, one a line, in byte order. It never prints a value.")
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let prefix = NFC.normalize(try arguments.text(0) ?? "")
        try context.session().forEach(prefix: prefix, in: arguments.readingScope) { entry, _ throws(VaultError) in
            context.print(try entry.name().text)
        }
        return .done
    }
}
