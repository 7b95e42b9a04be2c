import VaultCore
import VaultText

enum ListCommand: Command {
    static var name: String { "ls" }
    static var operands: String { "[PREFIX]" }
    static var tag: Option { Option("tag", value: "TAG", repeats: true, "Only entries with this tag") }
    static var options: [Option] {
        [.environments("List the variables of these environments"), tag] + Listing.options + [.shared]
    }

    static var help: Help {
        Help(
            summary: "List entries, or variables",
            examples: [
                "vault ls", "vault ls -l r2/", "vault ls --tag prod --json", "vault ls -e prod", "vault ls -e all",
            ],
            details: """
                Prints the names that start with PREFIX, one a line, in byte order. It never prints a value. With
                several tags, an entry must have them all. The long form marks entries that are local, protected, in
                conflict, or exposed: unchanged since a member was removed.

                With -e it lists an environment's variables: where each comes from, its line in vault.yaml, and what
                it hides. Several environments stand side by side, and secrets with the same number in a row are
                equal. A setting's value is shown, and never a secret's.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        if arguments.has(.environment) { return try VariableListing(arguments, context).run() }
        try arguments.requireAtMostOne(of: [.local, .shared])
        let prefix = NFC.normalize(try arguments.text(0) ?? "")
        try context.store().requireListing(prefix, in: arguments.readingScope)
        let tags = try arguments.texts(tag)
        let hasTags = { (entry: Entry) in
            entry.heads.contains { head in tags.allSatisfy { head.content?.metadata.tags.contains($0) == true } }
        }
        try Listing(arguments, context).print(prefix: prefix, where: tags.isEmpty ? nil : hasTags)
        return .done
    }
}
